<resource-agent name="ns_IPaddr2">
  <parameters>
    <parameter name="ip" required="1"/>
    <parameter name="ns" required="1"/>
    <parameter name="ns_veth" required="1"/>
    <parameter name="base_veth"/>
    <parameter name="bridge"/>
    <parameter name="nic"/>
    <parameter name="cidr_netmask"/>
    <parameter name="iflabel"/>
    <parameter name="gateway"/>
    <parameter name="gateway_metric"/>
    <parameter name="iptables_start_rules"/>
    <parameter name="iptables_stop_rules"/>
    <parameter name="ns_iptables_start_rules"/>
    <parameter name="ns_iptables_stop_rules"/>
    <parameter name="iptables_comment"/>
    <parameter name="also_check_interfaces"/>
    <parameter name="other_networks"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:mirantis:ns_IPaddr2 ocf:fuel:ns_IPaddr2">
      <parameter name="ip" type="address"/>
      <parameter name="ns"/>
      <parameter name="ns_veth"/>

      <identity kind="address" of="ip ns" scope="cluster"/>
      <identity kind="link" of="ns_veth ns" scope="node"/>
      <provides kind="address" of="ip" verb="added again"/>

      <cloning is="unsafe">several nodes would answer for one address</cloning>
    </stackable>
  </special>
</resource-agent>
