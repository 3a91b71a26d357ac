<stackable version="1" agents="ocf:rgmanager:script ocf:rgmanager:apache ocf:rgmanager:mysql
    ocf:rgmanager:postgres-8 ocf:rgmanager:samba ocf:rgmanager:smb ocf:rgmanager:named ocf:rgmanager:openldap
    ocf:rgmanager:tomcat-5 ocf:rgmanager:tomcat-6 ocf:rgmanager:oracledb ocf:rgmanager:orainstance
    ocf:rgmanager:oralistener ocf:rgmanager:vm">
  <!-- Their data lies where their own configuration says, so these paths are all that can be known. -->
  <parameter name="file" type="path" lenient="true"/>
  <parameter name="config_file" type="path" lenient="true"/>
  <parameter name="server_root" type="path" lenient="true"/>
  <parameter name="home" type="path" lenient="true"/>
  <parameter name="xmlfile" type="path" lenient="true"/>

  <needs kind="path" of="file" verb="runs"/>
  <needs kind="path" of="config_file" verb="reads"/>
  <needs kind="path" of="server_root" verb="works in"/>
  <needs kind="path" of="home" verb="runs from"/>
  <needs kind="path" of="xmlfile" verb="reads its definition from"/>
</stackable>
