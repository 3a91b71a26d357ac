<stackable version="1" agents="systemd:apache systemd:apache2 systemd:httpd systemd:lighttpd">
  <value name="usual" type="path" list="space"
         text="/var/www /srv/www"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually serves"/>
</stackable>
