<stackable version="1" agents="ocf:heartbeat:nvmet-namespace">
  <parameter name="nqn"/>
  <parameter name="namespace_id"/>
  <parameter name="backing_path" type="device"/>

  <identity kind="nvme-namespace" of="nqn namespace_id" scope="cluster"/>
  <needs kind="nvme-subsystem" of="nqn" verb="belongs to the subsystem"/>
  <needs kind="path" of="backing_path" data="true" verb="exports"/>

  <cloning is="unsafe">several nodes would serve one namespace, each with its own cache</cloning>
</stackable>
