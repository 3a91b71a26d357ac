<stackable version="1" agents="ocf:heartbeat:named">
  <parameter name="named_pidfile" type="path"/>
  <parameter name="named_config" type="path" lenient="true"/>
  <parameter name="named_rootdir" type="path"/>

  <identity kind="pid-file" of="named_pidfile" scope="node"/>
  <needs kind="path" of="named_rootdir" verb="is confined to"/>
  <needs kind="path" of="named_config" verb="reads"/>
</stackable>
