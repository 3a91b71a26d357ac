<resource-agent name="NovaEvacuate">
  <parameters>
    <parameter name="auth_url" required="1"/>
    <parameter name="username" required="1"/>
    <parameter name="password" required="1"/>
    <parameter name="tenant_name" required="1"/>
    <parameter name="domain"/>
    <parameter name="user_domain"/>
    <parameter name="project_domain"/>
    <parameter name="region_name"/>
    <parameter name="endpoint_type"/>
    <parameter name="insecure"/>
    <parameter name="no_shared_storage"/>
    <parameter name="verbose"/>
    <parameter name="evacuate_delay"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:openstack:NovaEvacuate">
      <identity kind="nova-evacuator" scope="cluster"/>

      <cloning is="unsafe">two evacuations of one host must not overlap</cloning>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
