<stackable version="1" agents="systemd:postfix">
  <value name="usual" type="path" list="space"
         text="/var/spool/postfix"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its queue in"/>
</stackable>
