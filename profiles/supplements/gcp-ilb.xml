<stackable version="1" agents="ocf:heartbeat:gcp-ilb">
  <parameter name="port" type="port"/>

  <identity kind="tcp-port" of="port" scope="node"/>
  <provides kind="front-end"/>

  <cloning is="unsafe">the load balancer would send traffic to every node</cloning>
  <stage is="base"/>
</stackable>
