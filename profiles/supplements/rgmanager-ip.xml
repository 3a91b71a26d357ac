<stackable version="1" agents="ocf:rgmanager:ip">
  <parameter name="address" type="string"/>
  <value name="ip" from="address" match="^[^/]+" type="address"/>

  <identity kind="address" of="ip" scope="cluster"/>
  <provides kind="address" of="ip" verb="added again"/>
</stackable>
