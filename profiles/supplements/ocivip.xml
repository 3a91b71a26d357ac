<stackable version="1" agents="ocf:heartbeat:ocivip">
  <parameter name="secondary_private_ip" type="address"/>

  <identity kind="routed-address" of="secondary_private_ip" scope="cluster"/>
  <provides kind="address" of="secondary_private_ip" verb="added again"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
