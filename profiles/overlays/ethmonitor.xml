<stackable version="1" agents="ocf:heartbeat:ethmonitor">
  <parameter name="interface"/>
  <parameter name="name" default="ethmonitor-${interface}"/>

  <identity kind="node-attribute" of="name" scope="node"/>
  <provides kind="node-attribute" of="name"/>
</stackable>
