<stackable version="1" agents="ocf:heartbeat:iSCSILogicalUnit">
  <parameter name="target_iqn" type="name"/>
  <parameter name="lun"/>
  <parameter name="path" type="device" lenient="true"/>

  <identity kind="iscsi-lun" of="target_iqn lun" scope="cluster"/>
  <excludes kind="iscsi-target-configuration"/>
  <needs kind="iscsi-target" of="target_iqn" verb="belongs to the target"/>
  <needs kind="path" of="path" data="true" verb="exports"/>

  <cloning is="unsafe">several nodes would serve one unit, each with its own cache and reservations</cloning>
</stackable>
