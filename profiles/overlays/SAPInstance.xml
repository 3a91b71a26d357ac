<stackable version="1" agents="ocf:heartbeat:SAPInstance">
  <parameter name="InstanceName"/>
  <value name="sid" from="InstanceName" match="^([^_]+)_"/>
  <value name="instance" from="InstanceName" match="^[^_]+_([^_]+)_"/>
  <value name="host" from="InstanceName" match="^[^_]+_[^_]+_(.+)$" type="address"/>
  <value name="work" text="/usr/sap/${sid}/${instance}" type="path"/>
  <parameter name="DIR_PROFILE" type="path" default="/usr/sap/${sid}/SYS/profile"/>
  <parameter name="START_PROFILE" type="path" lenient="true"/>
  <parameter name="DIR_EXECUTABLE" type="path"/>
  <parameter name="ERS_InstanceName"/>

  <identity kind="sap-instance" of="InstanceName" scope="cluster"/>
  <needs kind="path" of="work" verb="works in"/>
  <needs kind="path" of="START_PROFILE" verb="reads"/>
  <needs kind="path" of="DIR_PROFILE" verb="reads its profiles from"/>
  <needs kind="path" of="DIR_EXECUTABLE" verb="runs programs from"/>
  <needs kind="address" of="host" soft="true" verb="listens on"/>

  <cloning is="refused" unless="ERS_InstanceName">only an enqueue server with ERS_InstanceName runs as a clone</cloning>
  <clone-option name="promotable" is="true" if="ERS_InstanceName">the promoted copy is the enqueue server</clone-option>
</stackable>
