<resource-agent name="haproxy">
  <!-- No distribution ships it. These are the parameters of its common copies. -->
  <parameters>
    <parameter name="binpath"/>
    <parameter name="conffile"/>
    <parameter name="extraconf"/>
    <parameter name="pidfile"/>
    <parameter name="statusurl"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:heartbeat:haproxy">
      <parameter name="conffile" type="path" default="/etc/haproxy/haproxy.cfg"/>
      <parameter name="binpath" type="path" lenient="true"/>
      <parameter name="extraconf"/>

      <identity kind="haproxy" of="conffile" and-maybe="extraconf" scope="node"/>
      <needs kind="path" of="conffile" verb="reads"/>
      <needs kind="path" of="binpath" verb="runs"/>
    </stackable>
  </special>
</resource-agent>
