<stackable version="1" agents="ocf:heartbeat:LVM-activate">
  <parameter name="vgname"/>
  <parameter name="lvname"/>
  <parameter name="vg_access_mode" choices="lvmlockd clvmd system_id tagging"/>
  <parameter name="activation_mode" choices="exclusive shared"/>
  <value name="volumes" text="/dev/${vgname}/${lvname}" type="path"/>
  <value name="volumes" text="/dev/${vgname}" type="path"/>
  <value name="lvmlockd" from="vg_access_mode" in="lvmlockd"/>
  <value name="clvmd" from="vg_access_mode" in="clvmd"/>
  <value name="locked" from="vg_access_mode" in="lvmlockd clvmd"/>
  <value name="shared" from="activation_mode" in="shared" if="locked"/>

  <!-- Volumes of one group are distinct instances, and still take turns: they share its lock space. -->
  <identity kind="volume-group" of="vgname" distinct-by="lvname" scope="cluster"/>
  <provides kind="path" of="volumes" verb="reactivated"/>
  <needs kind="lvmlockd" verb="needs the LVM lock daemon" if="lvmlockd"/>
  <needs kind="clvmd" verb="needs the cluster LVM daemon" if="clvmd"/>

  <cloning is="unsafe" unless="shared">
    its volumes can be active on one node only, unless vg_access_mode is lvmlockd or clvmd and
    activation_mode is shared
  </cloning>
</stackable>
