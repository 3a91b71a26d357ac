<stackable version="1" agents="ocf:rgmanager:bind-mount">
  <parameter name="mountpoint" type="path"/>
  <parameter name="source" type="path"/>

  <identity kind="mount-point" of="mountpoint" scope="node"/>
  <provides kind="path" of="mountpoint" verb="remounted"/>
  <needs kind="path" of="source" verb="binds" data="true"/>
  <needs kind="path" of="mountpoint" above="true" verb="is mounted on"/>
</stackable>
