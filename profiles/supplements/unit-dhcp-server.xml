<stackable version="1" agents="systemd:dhcpd systemd:isc-dhcp-server">
  <value name="usual" type="path" list="space"
         text="/var/lib/dhcp /var/lib/dhcpd"/>
  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its leases in"/>
</stackable>
