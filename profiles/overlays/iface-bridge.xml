<stackable version="1" agents="ocf:heartbeat:iface-bridge">
  <parameter name="bridge_name"/>
  <parameter name="bridge_slaves" list="space"/>

  <identity kind="link" of="bridge_name" scope="node"/>
  <provides kind="link" of="bridge_name" verb="created again"/>
  <needs kind="link" of="bridge_slaves" verb="bridges the interface"/>
</stackable>
