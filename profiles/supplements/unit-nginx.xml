<stackable version="1" agents="systemd:nginx">
  <value name="usual" type="path" list="space"
         text="/var/www /srv/www /usr/share/nginx/html"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually serves"/>
</stackable>
