<stackable version="1" agents="ocf:heartbeat:nginx">
  <parameter name="configfile" type="path" default="/etc/nginx/nginx.conf"/>
  <parameter name="httpd" type="path" lenient="true"/>
  <parameter name="port" type="port"/>

  <identity kind="web-server" of="configfile" scope="node"/>
  <needs kind="path" of="configfile" verb="reads"/>
  <needs kind="path" of="httpd" verb="runs"/>
</stackable>
