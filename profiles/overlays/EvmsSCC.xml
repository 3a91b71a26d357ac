<stackable version="1" agents="ocf:heartbeat:EvmsSCC">
  <value name="volumes" text="/dev/evms" type="path"/>

  <identity kind="evms-containers" scope="node"/>
  <provides kind="path" of="volumes" soft="true"/>
</stackable>
