<stackable version="1" agents="ocf:heartbeat:awsvip">
  <parameter name="secondary_private_ip" type="address"/>

  <identity kind="routed-address" of="secondary_private_ip" scope="cluster"/>
  <provides kind="front-end"/>
  <!-- Another resource puts the address on the interface, before or after this one. -->
  <needs kind="address" of="secondary_private_ip" soft="true" order="none" verb="brings its node the traffic for"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
