<resource-agent name="remote">
<parameters>
<parameter name="server" unique-group="address"><content type="string" /></parameter>
<parameter name="port" unique-group="address"><content type="integer" default="3121" /></parameter>
<parameter name="reconnect_interval" reloadable="1"><content type="string" default="0" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="monitor" timeout="30s" />
<action name="migrate_to" timeout="60s" />
<action name="migrate_from" timeout="60s" />
<action name="reload" timeout="60s" />
<action name="reload-agent" timeout="60s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
