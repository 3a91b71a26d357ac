<stackable version="1" agents="ocf:heartbeat:gcp-pd-move">
  <parameter name="disk_name"/>
  <parameter name="device_name"/>
  <value name="disk" text="/dev/disk/by-id/google-${device_name}" type="device"/>

  <identity kind="persistent-disk" of="disk_name" scope="cluster"/>
  <provides kind="path" of="disk" verb="attached again"/>
</stackable>
