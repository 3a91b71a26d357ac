<stackable version="1" agents="ocf:heartbeat:sfex">
  <parameter name="device" type="device"/>
  <parameter name="index"/>

  <identity kind="sfex-lock" of="device index" scope="cluster"/>
  <needs kind="path" of="device" verb="keeps its lock on"/>

  <cloning is="refused">the lock has one holder</cloning>
  <!-- It guards the storage, and so cannot wait for it. -->
  <stage is="none"/>
</stackable>
