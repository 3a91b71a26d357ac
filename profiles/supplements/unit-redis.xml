<stackable version="1" agents="systemd:redis systemd:redis-server">
  <value name="usual" type="path" list="space"
         text="/var/lib/redis"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
