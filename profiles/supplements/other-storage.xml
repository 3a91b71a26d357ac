<stackable version="1" agents="ocf:heartbeat:ICP ocf:heartbeat:LinuxSCSI ocf:heartbeat:ManageRAID
    ocf:heartbeat:ServeRAID ocf:heartbeat:scsi2reservation systemd:drbd">
  <!-- Their parameters do not say which devices they bring. -->
  <provides kind="storage"/>
  <stage is="base"/>
</stackable>
