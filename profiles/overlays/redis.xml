<stackable version="1" agents="ocf:heartbeat:redis">
  <parameter name="rundir" type="path"/>
  <parameter name="pidfile_name"/>
  <parameter name="port" type="port" lenient="true"/>
  <parameter name="config" type="path"/>
  <parameter name="socket_name"/>
  <parameter name="client_bin"/>
  <value name="pid" text="${rundir}/${pidfile_name}" type="path"/>

  <identity kind="pid-file" of="pid" scope="node"/>
  <identity kind="tcp-port" of="port" scope="node"/>
  <needs kind="path" of="config" verb="reads"/>

  <!-- Like the agent, it takes the password from the server's configuration. -->
  <sync-test one-sided="true">
    <run>
      sh -fc "IFS=; REDISCLI_AUTH=$(sed -n 's/^[[:space:]]*requirepass[[:space:]]*//p' $1 | tail -n 1) $2 -s $3 info replication"
      sh ${config} ${client_bin} ${rundir}/${socket_name}
    </run>
    <verdict is="in-sync" reason="it is the primary"><line match="^role:master"/></verdict>
    <verdict is="in-sync" reason="it follows the primary"><line match="^master_link_status:up"/></verdict>
    <verdict is="behind" reason="it is loading the primary's data"><line match="^master_sync_in_progress:1"/></verdict>
    <verdict is="unknown" reason="it has no link to a primary"><line match="^master_link_status:down"/></verdict>
  </sync-test>
</stackable>
