<stackable version="1" agents="ocf:heartbeat:VirtualDomain">
  <parameter name="config" type="path"/>
  <parameter name="hypervisor"/>
  <parameter name="snapshot" type="path"/>
  <value name="likely-name" from="config" match="([^/]+)\.xml$" type="name"/>

  <identity kind="libvirt-domain" of="config" distinct-by="hypervisor" scope="cluster"/>
  <provides kind="guest" of="likely-name" soft="true"/>
  <needs kind="path" of="config" verb="reads its definition from"/>
  <needs kind="path" of="snapshot" data="true" verb="saves its state in"/>

  <cloning is="unsafe">one guest running on two nodes destroys its disks</cloning>
</stackable>
