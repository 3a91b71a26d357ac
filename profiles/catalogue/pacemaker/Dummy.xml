<resource-agent name="Dummy">
<parameters>
<parameter name="state" unique-group="state"><content type="string" default="/var/run/Dummy-@instance@.state" /></parameter>
<parameter name="passwd" reloadable="1"><content type="string" /></parameter>
<parameter name="fake" reloadable="1"><content type="string" default="dummy" /></parameter>
<parameter name="op_sleep" reloadable="1"><content type="string" default="0" /></parameter>
<parameter name="fail_start_on" reloadable="1"><content type="string" /></parameter>
<parameter name="envfile" reloadable="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload" timeout="20s" />
<action name="reload-agent" timeout="20s" />
<action name="migrate_to" timeout="20s" />
<action name="migrate_from" timeout="20s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
