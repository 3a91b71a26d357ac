<stackable version="1" agents="ocf:heartbeat:iface-vlan">
  <parameter name="vlan_interface"/>
  <parameter name="vlan_id"/>
  <parameter name="vlan_name" default="${vlan_interface}.${vlan_id}"/>

  <identity kind="link" of="vlan_name" scope="node"/>
  <identity kind="vlan" of="vlan_interface vlan_id" scope="node"/>
  <provides kind="link" of="vlan_name" verb="created again"/>
  <needs kind="link" of="vlan_interface" verb="sits on the interface"/>
</stackable>
