<resource-agent name="lvmlockd">
<parameters>
<parameter name="pidfile"><content type="string" default="/run/lvmlockd.pid" /></parameter>
<parameter name="socket_path"><content type="string" default="/run/lvm/lvmlockd.socket" /></parameter>
<parameter name="syslog_priority"><content type="string" default="warning" /></parameter>
<parameter name="adopt"><content type="integer" default="1" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="90s" />
<action name="monitor" timeout="90s" interval="30s" />
<action name="meta-data" timeout="10s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
