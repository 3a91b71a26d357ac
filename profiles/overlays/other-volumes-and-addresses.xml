<stackable version="1" agents="ocf:heartbeat:ICP ocf:heartbeat:LinuxSCSI ocf:heartbeat:ManageRAID
    ocf:heartbeat:ServeRAID ocf:heartbeat:VIPArip ocf:heartbeat:aliyun-vpc-move-ip
    ocf:heartbeat:aws-vpc-move-ip ocf:heartbeat:awseip ocf:heartbeat:awsvip
    ocf:heartbeat:gcp-pd-move ocf:heartbeat:gcp-vpc-move-ip
    ocf:heartbeat:gcp-vpc-move-route ocf:heartbeat:gcp-vpc-move-vip
    ocf:heartbeat:iface-macvlan ocf:heartbeat:mpathpersist ocf:heartbeat:ocivip
    ocf:heartbeat:openstack-cinder-volume ocf:heartbeat:openstack-floating-ip
    ocf:heartbeat:openstack-virtual-ip ocf:heartbeat:scsi2reservation
    ocf:heartbeat:sg_persist ocf:heartbeat:vdo-vol">
  <!-- Their parameters do not say what they provide, but none of them is a server. -->
  <stage is="base"/>
</stackable>
