<stackable version="1" agents="ocf:heartbeat:nginx">
  <value name="stock" from="configfile" in="/etc/nginx/nginx.conf"/>
  <value name="usual" type="path" list="space" if="stock"
         text="/var/www /srv/www /usr/share/nginx/html"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually serves"/>
</stackable>
