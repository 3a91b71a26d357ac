<stackable version="1" agents="systemd:nfs systemd:nfs-server systemd:nfs-kernel-server systemd:nfsserver">
  <value name="usual" type="path" list="space"
         text="/var/lib/nfs"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its state in"/>

  <identity kind="nfs-server" scope="node"/>
  <provides kind="nfs-server"/>
</stackable>
