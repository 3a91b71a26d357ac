<stackable version="1" agents="ocf:heartbeat:Delay">
  <identity kind="delay" of="ocf:instance" scope="node"/>
</stackable>
