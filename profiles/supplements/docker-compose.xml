<stackable version="1" agents="ocf:heartbeat:docker-compose">
  <parameter name="dirpath" type="path" lenient="true"/>

  <needs kind="path" of="dirpath" verb="reads its project from"/>
</stackable>
