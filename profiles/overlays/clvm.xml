<stackable version="1" agents="ocf:heartbeat:clvm ocf:lvm2:clvmd">
  <identity kind="clvmd" scope="node"/>
  <provides kind="clvmd"/>
  <needs kind="dlm" verb="needs the distributed lock manager"/>
  <stage is="none"/>
</stackable>
