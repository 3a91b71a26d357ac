<stackable version="1" agents="systemd:named systemd:bind9">
  <value name="usual" type="path" list="space"
         text="/var/named /var/lib/bind"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its zones in"/>
</stackable>
