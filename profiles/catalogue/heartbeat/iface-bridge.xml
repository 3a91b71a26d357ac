<resource-agent name="iface-bridge">
<parameters>
<parameter name="bridge_name" required="1" unique="1"><content type="string" /></parameter>
<parameter name="bridge_slaves" unique="1"><content type="string" /></parameter>
<parameter name="bridge_ageing"><content type="integer" /></parameter>
<parameter name="port_hairpin"><content type="string" /></parameter>
<parameter name="stp"><content type="boolean" default="false" /></parameter>
<parameter name="stp_bridgeprio"><content type="integer" /></parameter>
<parameter name="stp_fd"><content type="integer" default="0" /></parameter>
<parameter name="stp_maxage"><content type="integer" /></parameter>
<parameter name="stp_hello"><content type="integer" /></parameter>
<parameter name="stp_pathcost"><content type="string" /></parameter>
<parameter name="stp_portprio"><content type="string" /></parameter>
<parameter name="multicast_router"><content type="boolean" default="1" /></parameter>
<parameter name="multicast_snooping"><content type="boolean" default="1" /></parameter>
<parameter name="multicast_port_router"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
