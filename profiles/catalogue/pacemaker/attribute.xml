<resource-agent name="attribute">
<parameters>
<parameter name="state" unique-group="state"><content type="string" default="/var/run/opa-@instance@.state" /></parameter>
<parameter name="name" unique-group="name"><content type="string" default="opa-@instance@" /></parameter>
<parameter name="active_value"><content type="string" default="1" /></parameter>
<parameter name="inactive_value"><content type="string" default="0" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload" timeout="20s" />
<action name="migrate_to" timeout="20s" />
<action name="migrate_from" timeout="20s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
