<stackable version="1" agents="systemd:rabbitmq-server">
  <value name="usual" type="path" list="space"
         text="/var/lib/rabbitmq"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
