<resource-agent name="Lustre">
  <parameters>
    <parameter name="target" required="1"/>
    <parameter name="mountpoint" required="1"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:lustre:Lustre ocf:heartbeat:Lustre">
      <parameter name="target"/>
      <parameter name="mountpoint" type="path"/>
      <!-- A target is a block device, or POOL/DATASET. -->
      <value name="disk" from="target" type="device"/>
      <value name="kernel-name" from="disk" match="^/dev/(sd|vd|hd|xvd|nvme|loop)[^/]*$" type="device"/>
      <value name="dataset" text="/${target}" type="path" unless="disk"/>

      <identity kind="mount-point" of="mountpoint" scope="node"/>
      <identity kind="block-device" of="disk" scope="cluster" unless="kernel-name"/>
      <identity kind="block-device" of="kernel-name" scope="unknown"/>
      <identity kind="lustre-target" of="target" scope="cluster" if="dataset"/>
      <needs kind="path" of="disk" verb="mounts"/>
      <needs kind="zfs-dataset" of="dataset" verb="mounts the dataset"/>
      <needs kind="path" of="mountpoint" above="true" verb="is mounted on"/>

      <cloning is="unsafe">a target that two nodes mount is destroyed</cloning>
    </stackable>
  </special>
</resource-agent>
