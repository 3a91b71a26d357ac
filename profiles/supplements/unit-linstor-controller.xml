<stackable version="1" agents="systemd:linstor-controller">
  <value name="usual" type="path" list="space"
         text="/var/lib/linstor"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its database in"/>
</stackable>
