<stackable version="1" agents="ocf:heartbeat:nfsnotify">
  <parameter name="source_host" type="host" list="comma" lenient="true"/>

  <identity kind="lock-notification" of="source_host" scope="node"/>
  <!-- It tells clients to reclaim their locks, from the address that they know. -->
  <needs kind="nfs-server" soft="true" verb="announces the restart of the NFS server"/>
  <needs kind="address" of="source_host" soft="true" verb="notifies its clients from"/>
  <stage is="none"/>
</stackable>
