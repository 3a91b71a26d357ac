<resource-agent name="mount">
<parameters>
<parameter name="device" required="1"><content type="string" /></parameter>
<parameter name="directory" required="1" unique-group="directory"><content type="string" /></parameter>
<parameter name="fstype"><content type="string" /></parameter>
<parameter name="options"><content type="string" /></parameter>
<parameter name="run_fsck"><content type="string" default="auto" /></parameter>
<parameter name="force_unmount"><content type="string" default="true" /></parameter>
<parameter name="force_clones"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="monitor" timeout="40s" interval="20s" />
<action name="monitor" timeout="40s" interval="60s" depth="10" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
<special tag="stackable-1">
<stackable version="1">
      <parameter name="directory" type="path" />
      <parameter name="device" />
      <parameter name="fstype" />
      <parameter name="options" list="comma" />
      <parameter name="force_clones" />
      <parameter name="run_fsck" choices="auto force no" />

      <value name="bind" from="options" in="bind rbind" />
      <value name="loop" from="options" in="loop" />
      <value name="read-only" from="options" in="ro" />
      <value name="no-block-device" from="fstype" in="none tmpfs ramfs overlay overlayfs zfs nfs nfs4 aznfs efs cifs smb3 smbfs glusterfs ceph rozofs cvfs lustre" />
      <value name="on-all-nodes" from="fstype" in="gfs2 ocfs2 nfs nfs4 aznfs efs cifs smb3 smbfs glusterfs ceph cvfs lustre" />
      <value name="source" from="device" type="path" if="bind" />
      <value name="image" from="device" type="path" if="loop" unless="bind" />
      <value name="disk" from="device" type="device" unless="bind loop no-block-device" />

      <identity kind="mount-point" of="directory" scope="node" />
      
      <value name="kernel-name" from="disk" match="^/dev/(sd|vd|hd|xvd|nvme|loop)[^/]*$" type="device" />
      <value name="btrfs" from="fstype" in="btrfs" if="disk" />
      <value name="subvolume" from="options" match="^subvol=/*(.*[^/])" type="string" if="btrfs" />
      <value name="subvolume" from="options" match="^subvolid=.+" type="string" if="btrfs" />
      <value name="subvolume" text="/" if="btrfs" />
      <identity kind="block-device" of="disk" scope="cluster" distinct-by="subvolume" same-node="true" unless="kernel-name" />
      <identity kind="block-device" of="kernel-name" scope="unknown" distinct-by="subvolume" same-node="true" />
      <identity kind="block-device" of="image" scope="unknown" />

      
      <excludes kind="mount-tree" of="directory" subtree="true" />
      <excludes kind="mount-tree" of="source" subtree="true" shared="true" />
      <excludes kind="mount-tree" of="image" shared="true" />

      <provides kind="path" of="directory" verb="remounted" shared="true" if="on-all-nodes" />
      <provides kind="path" of="directory" verb="remounted" unless="on-all-nodes" />

      <needs kind="path" of="source" verb="binds" data="true" unless="read-only" />
      <needs kind="path" of="source" verb="binds" if="read-only" />
      <needs kind="path" of="image" verb="mounts the image" data="true" />
      <needs kind="path" of="disk" verb="mounts" />
      <needs kind="path" of="directory" above="true" verb="is mounted on" />

      <value name="uses-dlm" from="fstype" in="gfs2 ocfs2" unless="bind" />
      <value name="uses-o2cb" from="fstype" in="ocfs2" unless="bind" />
      <needs kind="dlm" verb="needs the distributed lock manager" if="uses-dlm" />
      <needs kind="o2cb" verb="needs the OCFS2 control daemon" if="uses-o2cb" />

      <value name="zfs" from="fstype" in="zfs" />
      <value name="dataset" text="/${device}" type="path" if="zfs" />
      <needs kind="zfs-dataset" of="dataset" verb="mounts the dataset" />

      <value name="nfs" from="fstype" in="nfs nfs4" />
      <value name="server" from="device" match="^\[?([^]/[]+)]?:/" type="host" if="nfs" />
      <value name="export" from="device" match=":(/.*)$" type="path" if="server" />
      <needs kind="nfs-export" of="export" via="server" node="any" verb="mounts the export" />
      <needs kind="address" of="server" node="any" soft="true" verb="reaches its server at" />

      <value name="clones-safely" from="on-all-nodes" />
      <value name="clones-safely" from="fstype" in="tmpfs ramfs overlay overlayfs" />
      <value name="clones-safely" from="bind" />
      <value name="journalled" from="fstype" in="auto ext3 ext4 ext4dev xfs jfs reiserfs reiser4" unless="bind" />
      <value name="journalled" text="perhaps" unless="fstype bind" />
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
    </stackable>
</special>
</resource-agent>
