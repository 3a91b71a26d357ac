<stackable version="1" agents="ocf:heartbeat:gcp-vpc-move-vip">
  <parameter name="alias_ip"/>
  <value name="alias" from="alias_ip" match="^[^/]+" type="address"/>

  <identity kind="routed-address" of="alias" scope="cluster"/>
  <provides kind="front-end"/>
  <!-- Another resource puts the address on the interface, before or after this one. -->
  <needs kind="address" of="alias" soft="true" order="none" verb="brings its node the traffic for"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
