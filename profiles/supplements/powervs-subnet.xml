<resource-agent name="powervs-subnet">
  <parameters>
    <parameter name="ip" required="1"/>
    <parameter name="cidr" required="1"/>
    <parameter name="region" required="1"/>
    <parameter name="api_key" required="1"/>
    <parameter name="crn_host_map" required="1"/>
    <parameter name="vsi_host_map" required="1"/>
    <parameter name="subnet_name"/>
    <parameter name="api_type"/>
    <parameter name="proxy"/>
    <parameter name="jumbo"/>
    <parameter name="route_table"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:powervs-subnet">
      <parameter name="ip" type="address"/>
      <parameter name="cidr" type="network"/>
      <parameter name="api_key" secret="true"/>

      <identity kind="routed-address" of="ip" scope="cluster"/>
      <identity kind="moved-subnet" of="cidr" scope="cluster"/>
      <provides kind="address" of="ip" verb="added again"/>

      <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
      <stage is="base"/>
    </stackable>
  </special>
</resource-agent>
