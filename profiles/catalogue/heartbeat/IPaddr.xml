<resource-agent name="IPaddr">
<parameters>
<parameter name="ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="nic"><content type="string" default="eth0" /></parameter>
<parameter name="cidr_netmask"><content type="string" /></parameter>
<parameter name="broadcast"><content type="string" /></parameter>
<parameter name="iflabel"><content type="string" /></parameter>
<parameter name="lvs_support"><content type="boolean" default="false" /></parameter>
<parameter name="local_stop_script"><content type="string" /></parameter>
<parameter name="local_start_script"><content type="string" /></parameter>
<parameter name="ARP_INTERVAL_MS"><content type="integer" default="500" /></parameter>
<parameter name="ARP_REPEAT"><content type="integer" default="10" /></parameter>
<parameter name="ARP_BACKGROUND"><content type="boolean" default="yes" /></parameter>
<parameter name="ARP_NETMASK"><content type="string" default="ffffffffffff" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="5s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
