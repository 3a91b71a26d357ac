<resource-agent name="SAPHanaFilesystem">
  <parameters>
    <parameter name="SID" required="1"/>
    <parameter name="InstanceNumber"/>
    <parameter name="DIRECTORY"/>
    <parameter name="ON_FAIL_ACTION"/>
    <parameter name="HANA_CALL_TIMEOUT"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:suse:SAPHanaFilesystem ocf:heartbeat:SAPHanaFilesystem">
      <parameter name="SID"/>
      <parameter name="DIRECTORY" type="path" default="/hana/shared/${SID}"/>

      <!-- It only watches the directory, and mounts nothing. -->
      <identity kind="hana-directory-check" of="SID DIRECTORY" scope="node"/>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
