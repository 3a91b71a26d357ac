<stackable version="1" agents="ocf:heartbeat:IPv6addr">
  <parameter name="ipv6addr" type="address"/>
  <parameter name="nic"/>
  <parameter name="cidr_netmask"/>
  <value name="subnet" text="${ipv6addr}/${cidr_netmask}" type="network"/>

  <identity kind="address" of="ipv6addr" distinct-by="nic" scope="cluster"/>
  <provides kind="address" of="ipv6addr" verb="added again"/>
  <provides kind="subnet" of="subnet" soft="true"/>
  <needs kind="link" of="nic" verb="sits on the interface"/>

  <cloning is="unsafe">several nodes would answer for one address</cloning>
</stackable>
