<stackable version="1" agents="ocf:heartbeat:nvmet-subsystem">
  <parameter name="nqn"/>

  <identity kind="nvme-subsystem" of="nqn" scope="cluster"/>
  <provides kind="nvme-subsystem" of="nqn"/>

  <cloning is="unsafe">hosts would meet one subsystem name on several nodes</cloning>
</stackable>
