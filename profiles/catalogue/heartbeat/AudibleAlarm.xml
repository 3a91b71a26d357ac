<resource-agent name="AudibleAlarm">
<parameters>
<parameter name="nodelist"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="restart" timeout="10s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
