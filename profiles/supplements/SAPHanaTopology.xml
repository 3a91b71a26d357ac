<resource-agent name="SAPHanaTopology">
  <parameters>
    <parameter name="SID" required="1"/>
    <parameter name="InstanceNumber" required="1"/>
    <parameter name="DIR_EXECUTABLE"/>
    <parameter name="HANA_CALL_TIMEOUT"/>
    <parameter name="SAPHanaFilter"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:suse:SAPHanaTopology ocf:heartbeat:SAPHanaTopology">
      <parameter name="SID"/>
      <parameter name="InstanceNumber"/>

      <identity kind="hana-topology" of="SID InstanceNumber" scope="node"/>
      <provides kind="hana-topology" of="SID"/>

      <clone-option name="clone-node-max" at-most="1">the agent refuses several copies on a node</clone-option>
      <clone-option name="promotable" is="false">the agent cannot be promoted</clone-option>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
