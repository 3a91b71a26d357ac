<resource-agent name="Dummy">
<parameters>
<parameter name="state" unique="1"><content type="string" default="/run/resource-agents/Dummy-@instance@.state" /></parameter>
<parameter name="fake"><content type="string" default="dummy" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload" timeout="20s" />
<action name="migrate_to" timeout="20s" />
<action name="migrate_from" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
