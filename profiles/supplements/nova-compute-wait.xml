<resource-agent name="nova-compute-wait">
  <parameters>
    <parameter name="auth_url"/>
    <parameter name="username"/>
    <parameter name="password"/>
    <parameter name="tenant_name"/>
    <parameter name="domain"/>
    <parameter name="user_domain"/>
    <parameter name="project_domain"/>
    <parameter name="region_name"/>
    <parameter name="endpoint_type"/>
    <parameter name="insecure"/>
    <parameter name="no_shared_storage"/>
    <parameter name="evacuation_delay"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:openstack:nova-compute-wait">
      <identity kind="nova-compute-wait" scope="node"/>
      <provides kind="nova-compute-wait"/>
      <stage is="none"/>
    </stackable>
  </special>
</resource-agent>
