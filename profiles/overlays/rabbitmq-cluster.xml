<stackable version="1" agents="ocf:heartbeat:rabbitmq-cluster">
  <value name="database" text="/var/lib/rabbitmq" type="path"/>

  <identity kind="rabbitmq" scope="node"/>
  <needs kind="path" of="database" private="true" verb="keeps its data in"/>
</stackable>
