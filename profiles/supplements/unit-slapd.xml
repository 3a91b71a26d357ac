<stackable version="1" agents="systemd:slapd">
  <value name="usual" type="path" list="space"
         text="/var/lib/ldap"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
