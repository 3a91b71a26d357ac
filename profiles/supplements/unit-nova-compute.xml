<stackable version="1" agents="systemd:openstack-nova-compute systemd:nova-compute">
  <needs kind="libvirt-daemon" soft="true" verb="starts its guests through libvirt"/>
  <needs kind="nova-compute-wait" soft="true" node="any" verb="must wait for its host's evacuation"/>
</stackable>
