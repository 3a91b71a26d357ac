<stackable version="1" agents="ocf:heartbeat:iSCSILogicalUnit">
  <!-- Several targets may offer one device, as paths to it. -->
  <identity kind="exported-device" of="path" distinct-by="target_iqn" scope="unknown"/>
</stackable>
