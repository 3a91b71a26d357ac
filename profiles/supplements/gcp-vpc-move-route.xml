<stackable version="1" agents="ocf:heartbeat:gcp-vpc-move-ip ocf:heartbeat:gcp-vpc-move-route">
  <parameter name="ip" type="address"/>
  <parameter name="vpc_network"/>
  <parameter name="route_name"/>

  <identity kind="routed-address" of="ip" distinct-by="vpc_network" scope="cluster"/>
  <identity kind="cloud-route" of="route_name" scope="cluster"/>
  <provides kind="address" of="ip" verb="added again"/>

  <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
  <stage is="base"/>
</stackable>
