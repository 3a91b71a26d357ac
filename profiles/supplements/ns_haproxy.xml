<resource-agent name="ns_haproxy">
  <parameters>
    <parameter name="ns"/>
    <parameter name="conffile"/>
    <parameter name="pidfile"/>
    <parameter name="binpath"/>
    <parameter name="extraconf"/>
    <parameter name="other_networks"/>
    <parameter name="host_interface"/>
    <parameter name="namespace_interface"/>
    <parameter name="host_ip"/>
    <parameter name="namespace_ip"/>
    <parameter name="network_mask"/>
    <parameter name="route_metric"/>
    <parameter name="debug"/>
    <parameter name="dummy"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:mirantis:ns_haproxy ocf:fuel:ns_haproxy">
      <parameter name="conffile" type="path" default="/etc/haproxy/haproxy.cfg"/>
      <parameter name="binpath" type="path" lenient="true"/>
      <parameter name="ns" default="haproxy"/>

      <identity kind="haproxy" of="conffile" and-maybe="ns" scope="node"/>
      <needs kind="path" of="conffile" verb="reads"/>
      <needs kind="path" of="binpath" verb="runs"/>
    </stackable>
  </special>
</resource-agent>
