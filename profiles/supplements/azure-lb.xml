<stackable version="1" agents="ocf:heartbeat:azure-lb">
  <provides kind="front-end"/>
  <stage is="base"/>
</stackable>
