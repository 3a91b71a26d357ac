<resource-agent name="HealthIOWait">
<parameters>
<parameter name="state" unique-group="state"><content type="string" default="/var/run/health-iowait-@instance@.state" /></parameter>
<parameter name="yellow_limit"><content type="integer" default="10" /></parameter>
<parameter name="red_limit"><content type="integer" default="15" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
