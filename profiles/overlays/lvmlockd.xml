<stackable version="1" agents="ocf:heartbeat:lvmlockd">
  <identity kind="lvmlockd" scope="node"/>
  <provides kind="lvmlockd"/>
  <needs kind="dlm" verb="needs the distributed lock manager"/>
  <stage is="none"/>
</stackable>
