<stackable version="1" agents="ocf:heartbeat:redis">
  <parameter name="rundir" type="path"/>
  <parameter name="pidfile_name"/>
  <parameter name="port" type="port" lenient="true"/>
  <parameter name="config" type="path"/>
  <value name="pid" text="${rundir}/${pidfile_name}" type="path"/>

  <identity kind="pid-file" of="pid" scope="node"/>
  <identity kind="tcp-port" of="port" scope="node"/>
  <needs kind="path" of="config" verb="reads"/>
</stackable>
