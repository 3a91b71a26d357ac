<stackable version="1" agents="systemd:docker">
  <value name="usual" type="path" list="space"
         text="/var/lib/docker"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>

  <provides kind="docker-daemon"/>
</stackable>
