<resource-agent name="Stateful">
<parameters>
<parameter name="state" unique-group="state"><content type="string" default="/var/run/Stateful-@instance@.state" /></parameter>
<parameter name="envfile" reloadable="1"><content type="string" /></parameter>
<parameter name="notify_delay" reloadable="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" role="Promoted" />
<action name="monitor" timeout="20s" interval="11s" role="Unpromoted" />
<action name="promote" timeout="10s" />
<action name="demote" timeout="10s" />
<action name="notify" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="reload-agent" timeout="10s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
