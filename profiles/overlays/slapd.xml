<stackable version="1" agents="ocf:heartbeat:slapd">
  <parameter name="config" type="path" default="/etc/ldap/slapd.d"/>

  <identity kind="slapd" of="config" scope="node"/>
  <needs kind="path" of="config" verb="reads its configuration from"/>
</stackable>
