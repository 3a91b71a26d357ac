<stackable version="1" agents="ocf:rgmanager:clusterfs ocf:rgmanager:netfs">
  <parameter name="mountpoint" type="path"/>
  <parameter name="device" type="string"/>
  <!-- Several services may refer to one such mount, and rgmanager counts its users. -->
  <parameter name="repeated" type="boolean"/>
  <value name="disk" from="device" type="device"/>

  <identity kind="mount-point" of="mountpoint" scope="node" unless="repeated"/>
  <provides kind="path" of="mountpoint" verb="remounted" shared="true"/>
  <needs kind="path" of="disk" verb="mounts"/>
  <needs kind="path" of="mountpoint" above="true" verb="is mounted on"/>
</stackable>
