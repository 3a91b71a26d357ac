<resource-agent name="heat-engine">
  <parameters>
    <parameter name="binary"/>
    <parameter name="config"/>
    <parameter name="user"/>
    <parameter name="pid"/>
    <parameter name="amqp_server_port"/>
    <parameter name="zeromq"/>
    <parameter name="additional_parameters"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:mirantis:openstack-heat-engine ocf:fuel:openstack-heat-engine
        ocf:mirantis:heat-engine ocf:fuel:heat-engine ocf:openstack:heat-engine">
      <parameter name="config" type="path" default="/etc/heat/heat.conf"/>

      <identity kind="heat-engine" of="config" scope="node"/>
      <needs kind="path" of="config" verb="reads"/>
    </stackable>
  </special>
</resource-agent>
