<stackable version="1" agents="ocf:heartbeat:exportfs">
  <parameter name="directory" type="path" list="space"/>
  <parameter name="clientspec" type="host" list="space"/>
  <parameter name="fsid" required="false"/>
  <value name="root" from="fsid" in="root"/>
  <value name="number" text="0" if="root"/>
  <value name="number" from="fsid" type="name"/>

  <identity kind="nfs-export" of="directory clientspec" scope="node"/>
  <identity kind="nfs-fsid" of="number" numbers="directory" scope="node"/>
  <provides kind="nfs-export" of="directory" verb="exported again"/>
  <needs kind="path" of="directory" data="true" verb="exports"/>
  <needs kind="nfs-server" soft="true" verb="usually needs the NFS server"/>

  <caution unless="fsid">fsid is not set, and the agent of resource-agents 4.12 refuses to run without it</caution>
  <!-- A client that reaches the address while there is no export gets an error, and does not wait. -->
  <stage is="none"/>
</stackable>
