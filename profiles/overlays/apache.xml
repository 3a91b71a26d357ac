<stackable version="1" agents="ocf:heartbeat:apache">
  <parameter name="configfile" type="path"/>
  <parameter name="httpd" type="path" lenient="true"/>
  <parameter name="port" type="port"/>

  <identity kind="web-server" of="configfile" scope="node"/>
  <needs kind="path" of="configfile" verb="reads"/>
  <needs kind="path" of="httpd" verb="runs"/>
</stackable>
