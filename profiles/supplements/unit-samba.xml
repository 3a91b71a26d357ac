<stackable version="1" agents="systemd:smb systemd:smbd systemd:samba systemd:nmb systemd:nmbd
    systemd:winbind">
  <value name="usual" type="path" list="space"
         text="/var/lib/samba /etc/samba"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its state in"/>
</stackable>
