<stackable version="1" agents="ocf:heartbeat:Filesystem">
  <parameter name="directory" type="path"/>
  <parameter name="device"/>
  <parameter name="fstype"/>
  <parameter name="options" list="comma"/>
  <parameter name="force_clones"/>
  <parameter name="force_unmount" type="string"/>
  <parameter name="run_fsck" choices="auto force no"/>

  <value name="bind" from="options" in="bind rbind"/>
  <value name="loop" from="options" in="loop"/>
  <value name="read-only" from="options" in="ro"/>
  <value name="no-block-device" from="fstype"
         in="none tmpfs overlay overlayfs zfs nfs nfs4 aznfs efs cifs smbfs glusterfs ceph rozofs cvfs lustre"/>
  <value name="on-all-nodes" from="fstype"
         in="gfs2 ocfs2 nfs nfs4 aznfs efs cifs smbfs glusterfs ceph cvfs lustre"/>
  <value name="source" from="device" type="path" if="bind"/>
  <value name="image" from="device" type="path" if="loop" unless="bind"/>
  <value name="disk" from="device" type="device" unless="bind loop no-block-device"/>

  <identity kind="mount-point" of="directory" scope="node"/>
  <!-- The kernel's own disk names may mean another disk on each node. -->
  <value name="kernel-name" from="disk" match="^/dev/(sd|vd|hd|xvd|nvme|loop)[^/]*$" type="device"/>
  <value name="btrfs" from="fstype" in="btrfs" if="disk"/>
  <value name="subvolume" from="options" match="^subvol=/*(.*[^/])" type="string" if="btrfs"/>
  <value name="subvolume" from="options" match="^subvolid=.+" type="string" if="btrfs"/>
  <value name="subvolume" text="/" if="btrfs"/>
  <identity kind="block-device" of="disk" scope="cluster" distinct-by="subvolume" same-node="true"
            unless="kernel-name"/>
  <identity kind="block-device" of="kernel-name" scope="unknown" distinct-by="subvolume" same-node="true"/>
  <identity kind="block-device" of="image" scope="unknown"/>

  <!-- Start fails if anything is mounted below, and stop unmounts all that is. -->
  <excludes kind="mount-tree" of="directory" subtree="true"/>
  <excludes kind="mount-tree" of="source" subtree="true" shared="true"/>
  <excludes kind="mount-tree" of="image" shared="true"/>

  <provides kind="path" of="directory" verb="remounted" shared="true" if="on-all-nodes"/>
  <provides kind="path" of="directory" verb="remounted" unless="on-all-nodes"/>

  <needs kind="path" of="source" verb="binds" data="true" unless="read-only"/>
  <needs kind="path" of="source" verb="binds" if="read-only"/>
  <needs kind="path" of="image" verb="mounts the image" data="true"/>
  <needs kind="path" of="disk" verb="mounts"/>
  <needs kind="path" of="directory" above="true" verb="is mounted on"/>

  <value name="uses-dlm" from="fstype" in="gfs2 ocfs2" unless="bind"/>
  <value name="uses-o2cb" from="fstype" in="ocfs2" unless="bind"/>
  <needs kind="dlm" verb="needs the distributed lock manager" if="uses-dlm"/>
  <needs kind="o2cb" verb="needs the OCFS2 control daemon" if="uses-o2cb"/>

  <value name="zfs" from="fstype" in="zfs"/>
  <value name="dataset" text="/${device}" type="path" if="zfs"/>
  <needs kind="zfs-dataset" of="dataset" verb="mounts the dataset"/>

  <value name="nfs" from="fstype" in="nfs nfs4"/>
  <value name="server" from="device" match="^\[?([^]/[]+)]?:/" type="host" if="nfs"/>
  <value name="export" from="device" match=":(/.*)$" type="path" if="server"/>
  <needs kind="nfs-export" of="export" via="server" node="any" verb="mounts the export"/>
  <needs kind="address" of="server" node="any" soft="true" verb="reaches its server at"/>

  <value name="clones-safely" from="on-all-nodes"/>
  <value name="clones-safely" from="fstype" in="none tmpfs overlay overlayfs"/>
  <value name="journalled" from="fstype" in="ext3 ext4 ext4dev xfs jfs reiserfs reiser4"/>
  <cloning is="refused" if="journalled" unless="force_clones">
    its file system is not cluster-aware, and even a read-only mount of it replays the journal
  </cloning>
  <cloning is="refused" unless="clones-safely journalled read-only">
    its file system is not cluster-aware, and is not mounted read-only
  </cloning>
  <caution if="journalled force_clones" unless="read-only">
    force_clones lets several nodes mount this file system for writing, which destroys it unless each
    node has a disk of its own
  </caution>

  <value name="kills-users" from="force_unmount" type="boolean"/>
  <caution if="bind kills-users">
    stopping this bind mount while it is busy can kill bystanders: every process that uses the file
    system its source lies on. Set force_unmount=safe
  </caution>
</stackable>
