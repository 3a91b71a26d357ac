<resource-agent name="SysInfo">
<parameters>
<parameter name="pidfile"><content type="string" default="/run/resource-agents/SysInfo-@instance@" /></parameter>
<parameter name="delay"><content type="string" default="0s" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
