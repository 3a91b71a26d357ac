<stackable version="1" agents="ocf:heartbeat:iSCSITarget">
  <parameter name="iqn" type="name"/>
  <parameter name="tid"/>
  <parameter name="portals" list="space"/>
  <value name="addresses" from="portals" match="^\[?([0-9A-Fa-f:.]+)]?:[0-9]+$" type="address"/>

  <identity kind="iscsi-target" of="iqn" scope="cluster"/>
  <identity kind="iscsi-target-id" of="tid" scope="node"/>
  <!-- Parallel targetcli calls damage each other's work, whatever they configure. -->
  <excludes kind="iscsi-target-configuration"/>
  <provides kind="iscsi-target" of="iqn"/>
  <needs kind="address" of="addresses" soft="true" verb="listens on"/>

  <cloning is="unsafe">initiators would meet one target name on several nodes</cloning>
</stackable>
