<stackable version="1" agents="ocf:heartbeat:SAPInstance">
  <parameter name="IS_ERS" type="boolean"/>
  <value name="replicates" from="IS_ERS"/>
  <value name="replicates" from="instance" match="^ERS[0-9]+$"/>
  <value name="central" from="instance" match="^A?SCS[0-9]+$" unless="replicates ERS_InstanceName"/>

  <identity kind="sap-profile" of="START_PROFILE" scope="cluster"/>
  <provides kind="enqueue-server" of="sid" if="central"/>
  <provides kind="enqueue-replica" of="sid" if="replicates"/>
  <needs kind="sap-start-service" of="InstanceName" verb="is controlled through the start service"/>
  <needs kind="own-address"/>
</stackable>
