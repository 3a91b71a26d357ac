<stackable version="1" agents="systemd:mongod systemd:mongodb">
  <value name="usual" type="path" list="space"
         text="/var/lib/mongo /var/lib/mongodb"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
