<resource-agent name="IPv6addr">
<parameters>
<parameter name="ipv6addr" required="1"><content type="string" /></parameter>
<parameter name="cidr_netmask"><content type="string" /></parameter>
<parameter name="nic"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="15s" />
<action name="stop" timeout="15s" />
<action name="status" timeout="15s" interval="15s" />
<action name="monitor" timeout="15s" interval="15s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
