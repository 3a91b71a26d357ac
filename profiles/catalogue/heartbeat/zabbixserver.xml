<resource-agent name="zabbixserver">
<parameters>
<parameter name="binary"><content type="string" default="zabbix_server" /></parameter>
<parameter name="pid" unique="1"><content type="string" default="/var/run/zabbix-server/zabbix_server.pid" /></parameter>
<parameter name="config" unique="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
