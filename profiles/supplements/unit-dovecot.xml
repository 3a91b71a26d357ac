<stackable version="1" agents="systemd:dovecot">
  <value name="usual" type="path" list="space"
         text="/var/mail /var/vmail"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its mail in"/>
</stackable>
