<stackable version="1" agents="ocf:linbit:drbd">
  <parameter name="drbd_resource"/>
  <parameter name="drbdconf" type="path"/>
  <parameter name="ignore_missing_notifications"/>
  <value name="volumes" text="/dev/drbd/by-res/${drbd_resource}" type="path"/>

  <identity kind="drbd-resource" of="drbd_resource" scope="node"/>
  <provides kind="path" of="volumes" role="promoted" guess="^/dev/drbd[0-9]+$"/>
  <needs kind="path" of="drbdconf" verb="reads"/>

  <clone-option name="promotable" is="true">the device is usable only where it is promoted</clone-option>
  <clone-option name="notify" is="true" unless="ignore_missing_notifications">
    the agent refuses to start without notifications
  </clone-option>
  <clone-option name="clone-max" capped-at="2">
    on DRBD 8.4 the agent refuses a larger number, and it has no other use for it
  </clone-option>
  <clone-option name="clone-node-max" at-most="1">a node holds one replica</clone-option>
  <clone-option name="promoted-node-max" at-most="1">a node holds one replica</clone-option>
  <clone-option name="promoted-max" at-most="2">DRBD allows two primaries at most</clone-option>
</stackable>
