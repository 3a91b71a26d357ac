<stackable version="1" agents="ocf:heartbeat:Xen">
  <parameter name="xmfile" type="path" default=""/>
  <parameter name="name"/>
  <value name="guest" from="name" type="name"/>

  <identity kind="xen-definition" of="xmfile" distinct-by="name" scope="cluster"/>
  <identity kind="xen-domain" of="name" scope="cluster"/>
  <provides kind="guest" of="guest"/>
  <needs kind="path" of="xmfile" verb="reads its definition from"/>

  <cloning is="unsafe">one guest running on two nodes destroys its disks</cloning>
</stackable>
