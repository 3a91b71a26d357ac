<stackable version="1" agents="ocf:heartbeat:vdo-vol">
  <parameter name="volume"/>
  <value name="mapping" text="/dev/mapper/${volume}" type="device"/>

  <identity kind="vdo-volume" of="volume" scope="cluster"/>
  <provides kind="path" of="mapping" verb="started again"/>
</stackable>
