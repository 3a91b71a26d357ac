<stackable version="1" agents="ocf:rgmanager:drbd">
  <parameter name="resource" type="string"/>
  <value name="volumes" text="/dev/drbd/by-res/${resource}" type="path"/>

  <!-- Its start promotes, and its stop demotes. -->
  <identity kind="drbd-resource" of="resource" scope="cluster"/>
  <provides kind="path" of="volumes" verb="demoted" guess="^/dev/drbd[0-9]+$"/>
</stackable>
