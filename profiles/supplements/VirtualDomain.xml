<stackable version="1" agents="ocf:heartbeat:VirtualDomain">
  <needs kind="libvirt-daemon" soft="true" node="any" order="optional" verb="is started through libvirt"/>
</stackable>
