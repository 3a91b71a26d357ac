<stackable version="1" agents="ocf:rgmanager:lvm">
  <parameter name="vg_name" type="string"/>
  <parameter name="lv_name" type="string"/>
  <value name="volumes" text="/dev/${vg_name}/${lv_name}" type="path"/>
  <value name="volumes" text="/dev/${vg_name}" type="path"/>

  <identity kind="volume-group" of="vg_name" distinct-by="lv_name" scope="cluster"/>
  <provides kind="path" of="volumes" verb="reactivated"/>
</stackable>
