<resource-agent name="IPsrcaddr">
<parameters>
<parameter name="ipaddress" required="1"><content type="string" /></parameter>
<parameter name="cidr_netmask"><content type="string" /></parameter>
<parameter name="destination"><content type="string" default="0.0.0.0/0" /></parameter>
<parameter name="proto"><content type="string" /></parameter>
<parameter name="metric"><content type="string" /></parameter>
<parameter name="table"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
