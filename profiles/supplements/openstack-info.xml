<stackable version="1" agents="ocf:heartbeat:openstack-info">
  <identity kind="openstack-info" scope="node"/>
  <provides kind="openstack-info"/>
  <stage is="none"/>
</stackable>
