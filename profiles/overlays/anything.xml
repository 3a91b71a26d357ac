<stackable version="1" agents="ocf:heartbeat:anything">
  <parameter name="pidfile" type="path"/>
  <parameter name="binfile" type="path" lenient="true"/>
  <parameter name="workdir" type="path"/>
  <parameter name="logfile" type="path"/>
  <parameter name="errlogfile" type="path"/>

  <identity kind="pid-file" of="pidfile" scope="node"/>
  <needs kind="path" of="binfile" verb="runs"/>
  <needs kind="path" of="workdir" verb="works in"/>
  <needs kind="path" of="logfile" verb="logs to"/>
  <needs kind="path" of="errlogfile" verb="logs to"/>
</stackable>
