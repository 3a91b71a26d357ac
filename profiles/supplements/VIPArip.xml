<stackable version="1" agents="ocf:heartbeat:VIPArip">
  <parameter name="ip" type="address"/>

  <identity kind="routed-address" of="ip" scope="cluster"/>
  <provides kind="address" of="ip" verb="added again"/>

  <cloning is="unsafe">several nodes would announce one address</cloning>
  <stage is="base"/>
</stackable>
