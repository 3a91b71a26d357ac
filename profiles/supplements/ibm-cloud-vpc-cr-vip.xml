<resource-agent name="ibm-cloud-vpc-cr-vip">
  <parameters>
    <parameter name="vpc_url" required="1"/>
    <parameter name="ext_ip_1" required="1"/>
    <parameter name="ext_ip_2" required="1"/>
    <parameter name="api_key"/>
    <parameter name="interface_name"/>
    <parameter name="vip_addresses"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:ibm-cloud-vpc-cr-vip">
      <parameter name="ext_ip_1" type="address"/>
      <parameter name="ext_ip_2" type="address"/>
      <parameter name="vip_addresses" type="address" list="comma"/>
      <parameter name="api_key" secret="true"/>

      <identity kind="next-hop-pair" of="ext_ip_1 ext_ip_2" scope="cluster" unless="vip_addresses"/>
      <identity kind="routed-address" of="vip_addresses" scope="cluster"/>
      <provides kind="address" of="vip_addresses" verb="added again"/>

      <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
      <stage is="base"/>
    </stackable>
  </special>
</resource-agent>
