<stackable version="1" agents="ocf:heartbeat:oralsnr">
  <needs kind="own-address"/>
  <!-- It may start before the database's own storage. -->
  <stage is="none"/>
</stackable>
