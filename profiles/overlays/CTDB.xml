<stackable version="1" agents="ocf:heartbeat:CTDB">
  <parameter name="ctdb_socket" type="path"/>
  <parameter name="ctdb_recovery_lock" type="path" lenient="true"/>

  <identity kind="socket" of="ctdb_socket" scope="node"/>
  <needs kind="path" of="ctdb_recovery_lock" verb="keeps its recovery lock in"/>
</stackable>
