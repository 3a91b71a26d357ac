<stackable version="1" agents="ocf:heartbeat:azure-lb">
  <parameter name="port" type="port"/>

  <identity kind="tcp-port" of="port" scope="node"/>

  <cloning is="unsafe">the load balancer would send traffic to every node</cloning>
</stackable>
