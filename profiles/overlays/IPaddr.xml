<stackable version="1" agents="ocf:heartbeat:IPaddr">
  <parameter name="ip" type="address"/>
  <!-- The metadata says eth0, but the agent finds the interface by its route. -->
  <parameter name="nic" default=""/>
  <parameter name="cidr_netmask"/>
  <value name="subnet" text="${ip}/${cidr_netmask}" type="network"/>
  <value name="link" from="nic" match="^[^:]+"/>

  <identity kind="address" of="ip" distinct-by="link" scope="cluster"/>
  <provides kind="address" of="ip" verb="added again"/>
  <provides kind="subnet" of="subnet" soft="true"/>
  <needs kind="link" of="link" verb="sits on the interface"/>

  <cloning is="unsafe">several nodes would answer for one address</cloning>
</stackable>
