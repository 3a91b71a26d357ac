<stackable version="1" agents="ocf:heartbeat:apache">
  <!-- A server with a configuration of its own may have any document root. -->
  <value name="stock" from="configfile"
         in="/etc/httpd/conf/httpd.conf /etc/apache2/apache2.conf /etc/apache2/httpd.conf"/>
  <value name="usual" type="path" list="space" if="stock"
         text="/var/www /srv/www"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually serves"/>
</stackable>
