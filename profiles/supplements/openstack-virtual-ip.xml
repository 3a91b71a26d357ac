<stackable version="1" agents="ocf:heartbeat:openstack-virtual-ip">
  <parameter name="ip" type="address"/>

  <identity kind="routed-address" of="ip" scope="cluster"/>
  <provides kind="front-end"/>
  <needs kind="openstack-info" soft="true" node="any" order="optional" verb="reads its node's OpenStack ids"/>
  <!-- Another resource puts the address on the interface, before or after this one. -->
  <needs kind="address" of="ip" soft="true" order="none" verb="brings its node the traffic for"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
