<stackable version="1" agents="ocf:heartbeat:portblock">
  <value name="blocks" from="action" in="block"/>
  <value name="address" from="ip" match="^([^/]+)(/32|/128)?$" type="address"/>
  <value name="ports" text="${protocol} port ${portno} of ${ip}"/>

  <provides kind="closed-port" of="address" if="blocks"/>
  <provides kind="closed-port" if="blocks" unless="address"/>
  <provides kind="opened-port" if="unblocks"/>
  <provides kind="port-block" of="ports" if="blocks" verb="blocked again"/>
  <needs kind="port-block" of="ports" soft="true" if="unblocks" verb="lifts the block on"/>
  <needs kind="address" of="address" soft="true" if="unblocks" verb="opens a port of"/>
</stackable>
