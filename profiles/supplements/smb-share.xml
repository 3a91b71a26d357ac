<stackable version="1" agents="ocf:heartbeat:smb-share">
  <parameter name="path" type="path" lenient="true"/>

  <needs kind="path" of="path" verb="shares"/>
</stackable>
