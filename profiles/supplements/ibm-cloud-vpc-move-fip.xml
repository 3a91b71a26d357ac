<resource-agent name="ibm-cloud-vpc-move-fip">
  <parameters>
    <parameter name="vpc_url" required="1"/>
    <parameter name="vni_id_1" required="1"/>
    <parameter name="vni_id_2" required="1"/>
    <parameter name="fip_id" required="1"/>
    <parameter name="api_key"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:ibm-cloud-vpc-move-fip">
      <parameter name="fip_id" type="name"/>
      <parameter name="api_key" secret="true"/>

      <identity kind="floating-address" of="fip_id" scope="cluster"/>
      <provides kind="front-end"/>

      <cloning is="unsafe">the cloud sends an address's traffic to one node</cloning>
      <stage is="base"/>
    </stackable>
  </special>
</resource-agent>
