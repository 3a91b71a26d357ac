<resource-agent name="SAPCMControlZone">
  <parameters>
    <parameter name="SERVICE"/>
    <parameter name="USER"/>
    <parameter name="MZSHELL"/>
    <parameter name="MZHOME"/>
    <parameter name="MZPLATFORM"/>
    <parameter name="JAVAHOME"/>
    <parameter name="CALL_TIMEOUT"/>
    <parameter name="SHUTDOWN_RETRIES"/>
    <parameter name="VERBOSE_STATUS"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:suse:SAPCMControlZone">
      <parameter name="SERVICE" default="platform"/>
      <parameter name="USER" default="mzadmin"/>

      <identity kind="control-zone-service" of="SERVICE USER" scope="node"/>
    </stackable>
  </special>
</resource-agent>
