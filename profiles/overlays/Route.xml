<stackable version="1" agents="ocf:heartbeat:Route">
  <parameter name="destination"/>
  <parameter name="device"/>
  <parameter name="gateway" type="address"/>
  <parameter name="source" type="address"/>
  <parameter name="table"/>
  <parameter name="family" choices="ip4 ip6 detect"/>
  <value name="default" from="destination" in="default"/>
  <value name="ipv6" from="family" in="ip6"/>
  <value name="ipv6" from="gateway" match=":" type="string"/>
  <value name="ipv6" from="source" match=":" type="string"/>
  <value name="network" text="::/0" type="network" if="default ipv6"/>
  <value name="network" text="0.0.0.0/0" type="network" if="default"/>
  <value name="network" from="destination" type="network"/>
  <value name="main-table" from="table" in="main 254"/>
  <value name="named-table" from="table" unless="main-table"/>
  <value name="next-hop" from="gateway" type="network"/>

  <identity kind="route" of="network" and-maybe="named-table" scope="node"/>
  <!-- Only a route without a gateway of its own makes another route's gateway reachable. -->
  <provides kind="on-link-route" of="network" verb="added again" unless="gateway default"/>
  <needs kind="address" of="source" verb="has the source address"/>
  <needs kind="link" of="device" verb="leaves through the interface"/>
  <needs kind="on-link-route" of="next-hop" verb="has the gateway"/>

  <clone-option name="clone-node-max" at-most="1">a node has one such route</clone-option>
</stackable>
