<stackable version="1" agents="ocf:heartbeat:awseip">
  <parameter name="elastic_ip" type="address"/>
  <parameter name="allocation_id"/>
  <parameter name="private_ip_address" type="address"/>

  <identity kind="routed-address" of="elastic_ip" scope="cluster"/>
  <identity kind="elastic-address-allocation" of="allocation_id" scope="cluster"/>
  <provides kind="front-end"/>
  <!-- Another resource puts the address on the interface, before or after this one. -->
  <needs kind="address" of="private_ip_address" soft="true" order="none" verb="brings its node the traffic for"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
