<stackable version="1" agents="ocf:heartbeat:nvmet-port">
  <parameter name="port_id"/>
  <parameter name="nqns" list="comma"/>
  <parameter name="addr" type="address" lenient="true"/>

  <identity kind="nvme-port" of="port_id" scope="node"/>
  <needs kind="nvme-subsystem" of="nqns" verb="offers the subsystem"/>
  <needs kind="address" of="addr" verb="listens on"/>

  <cloning is="unsafe">its address exists on one node</cloning>
</stackable>
