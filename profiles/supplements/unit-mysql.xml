<stackable version="1" agents="systemd:mariadb systemd:mysql systemd:mysqld">
  <value name="usual" type="path" list="space"
         text="/var/lib/mysql"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
