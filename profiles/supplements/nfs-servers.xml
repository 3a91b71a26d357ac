<stackable version="1" agents="ocf:heartbeat:nfsserver ocf:heartbeat:exportfs">
  <stage is="server"/>
</stackable>
