<stackable version="1" agents="ocf:heartbeat:ZFS">
  <parameter name="pool"/>
  <value name="root" text="/${pool}" type="path"/>
  <value name="volumes" text="/dev/zvol/${pool}" type="path"/>

  <identity kind="zfs-pool" of="pool" scope="cluster"/>
  <provides kind="path" of="volumes" verb="imported again"/>
  <provides kind="zfs-dataset" of="root" verb="imported again"/>
  <provides kind="path" of="root" soft="true" verb="imported again"/>

  <cloning is="unsafe">a pool imported on two nodes is destroyed, and the agent forces the import</cloning>
</stackable>
