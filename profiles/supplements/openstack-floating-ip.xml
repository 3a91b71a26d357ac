<stackable version="1" agents="ocf:heartbeat:openstack-floating-ip">
  <parameter name="ip_id" type="name"/>

  <identity kind="floating-address" of="ip_id" scope="cluster"/>
  <provides kind="front-end"/>
  <needs kind="openstack-info" soft="true" node="any" order="optional" verb="reads its node's OpenStack ids"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
