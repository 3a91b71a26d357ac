<stackable version="1" agents="ocf:rgmanager:fs">
  <parameter name="mountpoint" type="path"/>
  <parameter name="device" type="string"/>
  <parameter name="options" type="string" list="comma"/>
  <value name="bind" from="options" in="bind rbind"/>
  <value name="source" from="device" type="path" if="bind"/>
  <value name="disk" from="device" type="device" unless="bind"/>
  <value name="kernel-name" from="disk" match="^/dev/(sd|vd|hd|xvd|nvme|loop)[^/]*$" type="device"/>

  <identity kind="mount-point" of="mountpoint" scope="node"/>
  <identity kind="block-device" of="disk" scope="cluster" unless="kernel-name"/>
  <identity kind="block-device" of="kernel-name" scope="unknown"/>
  <provides kind="path" of="mountpoint" verb="remounted"/>
  <needs kind="path" of="disk" verb="mounts"/>
  <needs kind="path" of="source" verb="binds" data="true"/>
  <needs kind="path" of="mountpoint" above="true" verb="is mounted on"/>
</stackable>
