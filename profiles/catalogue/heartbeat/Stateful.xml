<resource-agent name="Stateful">
<parameters>
<parameter name="state" unique="1"><content type="string" default="/run/resource-agents/Stateful-@instance@.state" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="promote" timeout="20s" />
<action name="demote" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
