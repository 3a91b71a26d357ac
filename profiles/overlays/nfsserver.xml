<stackable version="1" agents="ocf:heartbeat:nfsserver">
  <parameter name="nfs_shared_infodir" type="path"/>
  <parameter name="nfs_ip" type="address" list="comma" lenient="true"/>
  <value name="state" text="/var/lib/nfs" type="path"/>

  <identity kind="nfs-server" scope="node"/>
  <provides kind="nfs-server"/>
  <provides kind="path" of="state" if="nfs_shared_infodir"/>
  <needs kind="path" of="nfs_shared_infodir" data="true" verb="keeps its state in"/>
  <needs kind="path" of="state" data="true" soft="true" verb="keeps its state in" unless="nfs_shared_infodir"/>
  <needs kind="address" of="nfs_ip" soft="true" verb="serves on"/>

  <cloning is="refused" if="nfs_shared_infodir">its copies would share one state directory</cloning>
  <!-- Its address is best added last, after the exports. -->
  <stage is="none"/>
</stackable>
