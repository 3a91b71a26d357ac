<stackable version="1" agents="systemd:tomcat systemd:tomcat9 systemd:tomcat10">
  <value name="usual" type="path" list="space"
         text="/var/lib/tomcat /var/lib/tomcat9 /var/lib/tomcat10"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
