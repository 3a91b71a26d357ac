<stackable version="1" agents="ocf:heartbeat:Dummy ocf:heartbeat:Stateful ocf:pacemaker:Dummy ocf:pacemaker:Stateful">
  <parameter name="state" type="path"/>

  <identity kind="state-file" of="state" scope="node"/>
</stackable>
