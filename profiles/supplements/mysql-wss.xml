<resource-agent name="mysql-wss">
  <parameters>
    <parameter name="binary"/>
    <parameter name="client_binary"/>
    <parameter name="config"/>
    <parameter name="datadir"/>
    <parameter name="user"/>
    <parameter name="group"/>
    <parameter name="pid"/>
    <parameter name="socket"/>
    <parameter name="test_user"/>
    <parameter name="test_passwd"/>
    <parameter name="test_conf"/>
    <parameter name="additional_parameters"/>
    <parameter name="master_timeout"/>
    <parameter name="streamfmt"/>
    <parameter name="transferfmt"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:mirantis:mysql-wss ocf:fuel:mysql-wss">
      <parameter name="datadir" type="path" default="/var/lib/mysql"/>
      <parameter name="socket" type="path" default="/var/lib/mysql/mysql.sock"/>
      <parameter name="config" type="path"/>

      <identity kind="data-directory" of="datadir" scope="node"/>
      <identity kind="socket" of="socket" scope="node"/>
      <needs kind="path" of="datadir" data="true" private="true" verb="keeps its data in"/>
      <needs kind="path" of="config" verb="reads"/>
    </stackable>
  </special>
</resource-agent>
