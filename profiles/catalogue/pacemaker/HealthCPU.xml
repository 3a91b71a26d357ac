<resource-agent name="HealthCPU">
<parameters>
<parameter name="state" unique-group="state"><content type="string" default="/var/run/health-cpu-@instance@.state" /></parameter>
<parameter name="yellow_limit" reloadable="1"><content type="string" default="50" /></parameter>
<parameter name="red_limit" reloadable="1"><content type="string" default="10" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="reload-agent" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
