<stackable version="1" agents="ocf:heartbeat:db2">
  <parameter name="instance"/>
  <parameter name="dbpartitionnum" type="integer"/>
  <parameter name="dblist"/>

  <identity kind="db2-partition" of="instance dbpartitionnum" distinct-by="dblist" scope="node"/>
</stackable>
