<stackable version="1" agents="ocf:heartbeat:SAPDatabase">
  <parameter name="SID"/>
  <parameter name="DBTYPE" type="name"/>
  <parameter name="DBINSTANCE"/>
  <parameter name="DIR_EXECUTABLE" type="path"/>

  <identity kind="sap-database" of="SID DBTYPE" and-maybe="DBINSTANCE" scope="node"/>
  <needs kind="path" of="DIR_EXECUTABLE" verb="runs programs from"/>

  <cloning is="unsafe">several nodes would open one database</cloning>
</stackable>
