<stackable version="1" agents="systemd:clvmd systemd:dlm systemd:glusterd systemd:iscsi systemd:iscsid
    systemd:lvmlockd systemd:multipathd systemd:neutron-openvswitch-agent systemd:o2cb systemd:open-iscsi
    systemd:openvswitch systemd:openvswitch-switch systemd:rpcbind">
  <!-- Storage and networks rest on these, and not the other way round. -->
  <stage is="none"/>
</stackable>
