<resource-agent name="dhcpd">
<parameters>
<parameter name="config" required="1" unique="1"><content type="string" /></parameter>
<parameter name="chrooted" unique="1"><content type="boolean" default="true" /></parameter>
<parameter name="chrooted_path" unique="1"><content type="string" default="/var/lib/dhcp" /></parameter>
<parameter name="binary"><content type="string" default="dhcpd" /></parameter>
<parameter name="user"><content type="string" default="dhcpd" /></parameter>
<parameter name="group"><content type="string" default="nogroup" /></parameter>
<parameter name="interface"><content type="string" /></parameter>
<parameter name="includes"><content type="string" /></parameter>
<parameter name="leases"><content type="string" default="/db/dhcpd.leases" /></parameter>
<parameter name="pid"><content type="string" default="/var/run/dhcpd.pid" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="restart" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
