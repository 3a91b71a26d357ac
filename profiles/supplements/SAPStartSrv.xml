<resource-agent name="SAPStartSrv">
  <parameters>
    <parameter name="InstanceName" required="1"/>
    <parameter name="START_PROFILE"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:suse:SAPStartSrv ocf:heartbeat:SAPStartSrv">
      <parameter name="InstanceName"/>
      <value name="sid" from="InstanceName" match="^([^_]+)_"/>
      <value name="instance" from="InstanceName" match="^[^_]+_([^_]+)_"/>
      <value name="programs" text="/usr/sap/${sid}/${instance}/exe" type="path"/>

      <identity kind="sap-start-service" of="InstanceName" scope="cluster"/>
      <provides kind="sap-start-service" of="InstanceName"/>
      <needs kind="path" of="programs" verb="runs programs from"/>
      <needs kind="own-address"/>

      <cloning is="unsafe">an instance's start service runs on one node</cloning>
    </stackable>
  </special>
</resource-agent>
