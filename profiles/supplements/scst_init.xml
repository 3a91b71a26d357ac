<resource-agent name="scst_init">
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:scst_init">
      <identity kind="scst" scope="node"/>
      <provides kind="scst"/>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
