<resource-agent name="healthLNET">
  <parameters>
    <parameter name="host_list" required="1"/>
    <parameter name="name"/>
    <parameter name="pidfile"/>
    <parameter name="dampen"/>
    <parameter name="multiplier"/>
    <parameter name="attempts"/>
    <parameter name="timeout"/>
    <parameter name="lctl"/>
    <parameter name="device"/>
    <parameter name="options"/>
    <parameter name="failure_score"/>
    <parameter name="debug"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:lustre:healthLNET ocf:heartbeat:healthLNET">
      <parameter name="name" default="pingd"/>

      <identity kind="node-attribute" of="name" scope="node"/>
      <provides kind="node-attribute" of="name"/>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
