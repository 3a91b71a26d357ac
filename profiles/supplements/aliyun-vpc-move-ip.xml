<resource-agent name="aliyun-vpc-move-ip">
  <parameters>
    <parameter name="ip"/>
    <parameter name="address"/>
    <parameter name="routing_table" required="1"/>
    <parameter name="interface"/>
    <parameter name="endpoint"/>
    <parameter name="profile"/>
    <parameter name="aliyuncli"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:aliyun-vpc-move-ip ocf:aliyun:vpc-move-ip">
      <parameter name="ip" type="address"/>
      <parameter name="address" type="address"/>
      <parameter name="routing_table"/>
      <value name="routed" from="ip"/>
      <value name="routed" from="address"/>

      <!-- One address may have a resource for each routing table, if they stay together. -->
      <identity kind="routed-address" of="routed" distinct-by="routing_table" same-node="true" scope="cluster"/>
      <provides kind="address" of="routed" verb="added again"/>

      <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
      <stage is="base"/>
    </stackable>
  </special>
</resource-agent>
