<stackable version="1" agents="ocf:heartbeat:docker">
  <parameter name="name"/>
  <parameter name="mount_points" type="path" list="comma"/>
  <parameter name="run_opts"/>
  <value name="container" from="name"/>
  <value name="container" from="ocf:instance"/>
  <value name="volumes" from="run_opts" match="((^|[[:space:]])(-v|--volume)[= ]*[&quot;']?/[^[:space:]&quot;']+)"/>
  <value name="sources" from="volumes" match="^[^/]*(/[^:]*):" type="path"/>
  <value name="written" from="volumes" match="^[^/]*(/[^:]*):[^:]*(:(rw|z|Z|,)+)?$" type="path"/>
  <value name="mounts" from="run_opts" match="((source|src)=/[^,[:space:]&quot;']*)"/>
  <value name="mounted" from="mounts" match="=(.*)" type="path"/>

  <identity kind="docker-container" of="container" scope="node"/>
  <needs kind="path" of="written" data="true" verb="mounts"/>
  <needs kind="path" of="sources" verb="mounts"/>
  <needs kind="path" of="mounted" verb="mounts"/>
  <needs kind="path" of="mount_points" verb="mounts"/>

  <clone-option name="clone-node-max" at-most="1" if="name">copies on one node would share the name</clone-option>
</stackable>
