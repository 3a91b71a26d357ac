<resource-agent name="healthLUSTRE">
  <parameters>
    <parameter name="name"/>
    <parameter name="pidfile"/>
    <parameter name="dampen"/>
    <parameter name="debug"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:lustre:healthLUSTRE ocf:heartbeat:healthLUSTRE">
      <parameter name="name" default="lustred"/>

      <identity kind="node-attribute" of="name" scope="node"/>
      <provides kind="node-attribute" of="name"/>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
