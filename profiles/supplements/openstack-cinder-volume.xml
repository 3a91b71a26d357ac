<stackable version="1" agents="ocf:heartbeat:openstack-cinder-volume">
  <parameter name="volume_id"/>
  <value name="serial" from="volume_id" match="^.{20}"/>
  <value name="disk" text="/dev/disk/by-id/virtio-${serial}" type="device"/>

  <identity kind="cinder-volume" of="volume_id" scope="cluster"/>
  <provides kind="path" of="disk" verb="attached again"/>
  <needs kind="openstack-info" soft="true" node="any" order="optional" verb="reads its node's OpenStack ids"/>
</stackable>
