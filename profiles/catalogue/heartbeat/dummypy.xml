<resource-agent name="dummypy">
<parameters>
<parameter name="state" unique="1"><content type="string" /></parameter>
<parameter name="fake"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload" timeout="20s" />
<action name="migrate_to" timeout="20s" />
<action name="migrate_from" timeout="20s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="10s" />
</actions>
</resource-agent>
