<resource-agent name="SAPHana">
  <parameters>
    <parameter name="SID" required="1"/>
    <parameter name="InstanceNumber" required="1"/>
    <parameter name="PREFER_SITE_TAKEOVER"/>
    <parameter name="AUTOMATED_REGISTER"/>
    <parameter name="DUPLICATE_PRIMARY_TIMEOUT"/>
    <parameter name="HANA_CALL_TIMEOUT"/>
    <parameter name="DIR_EXECUTABLE"/>
    <parameter name="DIR_PROFILE"/>
    <parameter name="INSTANCE_PROFILE"/>
    <parameter name="ON_FAIL_ACTION"/>
    <parameter name="REMOVE_SAP_SOCKETS"/>
    <parameter name="SAPHanaFilter"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
    <action name="promote"/>
    <action name="demote"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:suse:SAPHana ocf:heartbeat:SAPHana ocf:suse:SAPHanaController
        ocf:heartbeat:SAPHanaController">
      <parameter name="SID"/>
      <parameter name="InstanceNumber"/>

      <identity kind="hana-database" of="SID InstanceNumber" scope="node"/>
      <provides kind="primary-database" role="promoted"/>
      <!-- It reads the node attributes that the topology agent writes, and outlives a restart of that. -->
      <needs kind="hana-topology" of="SID" soft="true" node="any" order="optional" verb="reads the topology of"/>

      <clone-option name="promotable" is="true">a takeover is a promotion</clone-option>
    </stackable>
  </special>
</resource-agent>
