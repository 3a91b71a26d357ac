<stackable version="1" agents="ocf:heartbeat:Evmsd">
  <value name="volumes" text="/dev/evms" type="path"/>

  <identity kind="evms-daemon" scope="node"/>
  <provides kind="path" of="volumes" soft="true"/>
</stackable>
