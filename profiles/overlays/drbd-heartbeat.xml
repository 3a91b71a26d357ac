<stackable version="1" agents="ocf:heartbeat:drbd">
  <parameter name="drbd_resource"/>
  <value name="volumes" text="/dev/drbd/by-res/${drbd_resource}" type="path"/>

  <identity kind="drbd-resource" of="drbd_resource" scope="node"/>
  <provides kind="path" of="volumes" role="promoted" guess="^/dev/drbd[0-9]+$"/>

  <clone-option name="promotable" is="true">the device is usable only where it is promoted</clone-option>
</stackable>
