<resource-agent name="SCSTLun">
  <parameters>
    <parameter name="target_iqn" required="1"/>
    <parameter name="device_name" required="1"/>
    <parameter name="lun" required="1"/>
    <parameter name="handler"/>
    <parameter name="path"/>
    <parameter name="scsi_id"/>
    <parameter name="scsi_sn"/>
    <parameter name="force_close"/>
    <parameter name="additional_parameters"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:SCSTLun ocf:scst:SCSTLun">
      <parameter name="target_iqn" type="name"/>
      <parameter name="lun"/>
      <parameter name="device_name"/>
      <parameter name="path" type="device" lenient="true"/>

      <identity kind="iscsi-lun" of="target_iqn lun" scope="cluster"/>
      <identity kind="exported-device" of="path" distinct-by="target_iqn" scope="unknown"/>
      <identity kind="scst-device" of="device_name" scope="node"/>
      <needs kind="path" of="path" data="true" verb="exports"/>
      <needs kind="iscsi-target" of="target_iqn" verb="belongs to the target"/>
      <needs kind="scst" soft="true" node="any" order="optional" verb="needs SCST's modules and targets"/>

      <cloning is="unsafe">several nodes would serve one unit, each with its own cache and reservations</cloning>
    </stackable>
  </special>
</resource-agent>
