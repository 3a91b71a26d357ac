<stackable version="1" agents="ocf:heartbeat:oracle">
  <parameter name="sid"/>
  <parameter name="home" type="path"/>

  <identity kind="oracle-instance" of="sid" scope="node"/>
  <needs kind="path" of="home" verb="runs from"/>

  <cloning is="unsafe">several nodes would open one database</cloning>
</stackable>
