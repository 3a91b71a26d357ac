<stackable version="1" agents="ocf:pacemaker:ping ocf:pacemaker:pingd ocf:heartbeat:pingd">
  <parameter name="name" type="string" default="pingd"/>
  <parameter name="host_list" type="string"/>
  <parameter name="set" type="string"/>
  <parameter name="section" type="string"/>

  <identity kind="node-attribute" of="name" scope="node"/>
  <provides kind="node-attribute" of="name"/>
</stackable>
