<stackable version="1" agents="systemd:haproxy">
  <value name="usual" type="path" list="space"
         text="/etc/haproxy"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually reads its configuration from"/>
</stackable>
