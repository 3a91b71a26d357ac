<stackable version="1" agents="ocf:heartbeat:Squid">
  <parameter name="squid_conf" type="path" lenient="true"/>

  <identity kind="squid" of="squid_conf" scope="node"/>
  <needs kind="path" of="squid_conf" verb="reads"/>
</stackable>
