<resource-agent name="powervs-move-ip">
  <parameters>
    <parameter name="ip" required="1"/>
    <parameter name="api_key" required="1"/>
    <parameter name="region" required="1"/>
    <parameter name="route_host_map" required="1"/>
    <parameter name="api_type"/>
    <parameter name="use_token_cache"/>
    <parameter name="monitor_api"/>
    <parameter name="device"/>
    <parameter name="iflabel"/>
    <parameter name="proxy"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:powervs-move-ip">
      <parameter name="ip" type="address"/>
      <parameter name="api_key" secret="true"/>

      <identity kind="routed-address" of="ip" scope="cluster"/>
      <provides kind="address" of="ip" verb="added again"/>

      <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
      <stage is="base"/>
    </stackable>
  </special>
</resource-agent>
