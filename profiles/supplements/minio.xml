<stackable version="1" agents="ocf:heartbeat:minio">
  <parameter name="volumepaths" type="path" lenient="true" list="space"/>
  <parameter name="confdir" type="path" lenient="true"/>
  <parameter name="pidfile" type="path" lenient="true"/>

  <identity kind="pid-file" of="pidfile" scope="node"/>
  <needs kind="path" of="volumepaths" verb="keeps its data in"/>
  <needs kind="path" of="confdir" verb="reads its configuration from"/>
</stackable>
