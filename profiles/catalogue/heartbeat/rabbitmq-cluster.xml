<resource-agent name="rabbitmq-cluster">
<parameters>
<parameter name="set_policy" unique="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="100s" />
<action name="stop" timeout="90s" />
<action name="monitor" timeout="40s" interval="10s" />
<action name="meta-data" timeout="10s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
