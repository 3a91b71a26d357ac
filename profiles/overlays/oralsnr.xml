<stackable version="1" agents="ocf:heartbeat:oralsnr">
  <parameter name="sid"/>
  <parameter name="listener" type="name"/>
  <parameter name="home" type="path"/>
  <parameter name="tns_admin" type="path"/>

  <identity kind="oracle-listener" of="listener" distinct-by="home" scope="node"/>
  <needs kind="path" of="home" verb="runs from"/>
  <needs kind="path" of="tns_admin" verb="reads its configuration from"/>

  <cloning is="unsafe">a listener belongs to one database on one node</cloning>
</stackable>
