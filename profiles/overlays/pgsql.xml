<stackable version="1" agents="ocf:heartbeat:pgsql">
  <parameter name="pgdata" type="path"/>
  <parameter name="pgport" type="port"/>
  <parameter name="pghost"/>
  <parameter name="config" type="path" default="${pgdata}/postgresql.conf"/>
  <parameter name="logfile" type="path"/>
  <parameter name="socketdir" type="path" list="comma"/>
  <parameter name="rep_mode" choices="none async sync slave"/>
  <parameter name="node_list"/>
  <parameter name="pgdba"/>
  <parameter name="psql"/>
  <parameter name="pgdb"/>
  <value name="address" from="pghost" type="address"/>
  <value name="host" from="pghost"/>
  <value name="host" from="socketdir"/>
  <value name="replicates" from="rep_mode" in="sync async"/>
  <value name="standby" from="rep_mode" in="slave"/>

  <identity kind="data-directory" of="pgdata" scope="node"/>
  <identity kind="tcp-port" of="pgport" distinct-by="pghost" scope="node"/>
  <needs kind="path" of="pgdata" data="true" private="true" verb="keeps its data in" unless="standby"/>
  <needs kind="path" of="pgdata" private="true" verb="keeps its data in" if="standby"/>
  <needs kind="path" of="config" verb="reads"/>
  <needs kind="path" of="logfile" verb="logs to"/>
  <needs kind="path" of="socketdir" verb="keeps its socket in"/>
  <needs kind="address" of="address" soft="true" verb="listens on"/>

  <clone-option name="promotable" is="true" if="replicates">rep_mode sync and async choose a primary by promotion</clone-option>
  <clone-option name="promotable" is="false" if="standby">rep_mode slave follows a primary outside the cluster</clone-option>
  <caution if="replicates" unless="node_list">rep_mode sync and async refuse to start without node_list</caution>

  <!-- A standby that streams may still be far back. One WAL segment is allowed. -->
  <sync-test one-sided="true" if="replicates">
    <run>
      runuser -u ${pgdba} -- ${psql} -XAtw -h ${host} -p ${pgport} -d ${pgdb}
      -c "SELECT 'standby=' || pg_is_in_recovery()"
      -c "SELECT status || ' near=' || (latest_end_lsn - pg_last_wal_receive_lsn() &lt; 16777216) FROM pg_stat_wal_receiver"
    </run>
    <verdict is="in-sync" reason="it is the primary"><line match="^standby=false$"/></verdict>
    <verdict is="in-sync" reason="it streams from the primary"><line match="^streaming near=true$"/></verdict>
    <verdict is="unknown" reason="it is catching up with the primary"><line match="^streaming "/></verdict>
    <verdict is="unknown" reason="it does not stream from a primary"><line match="^standby=true$"/></verdict>
  </sync-test>
</stackable>
