<stackable version="1" agents="systemd:libvirtd systemd:libvirt-bin systemd:virtqemud">
  <!-- The guests use the images, and outlive the daemon. -->
  <provides kind="libvirt-daemon"/>
  <stage is="none"/>
</stackable>
