<resource-agent name="storage-mon">
<parameters>
<parameter name="state_file" unique="1"><content type="string" default="/run/resource-agents/storage-mon-@instance@.state" /></parameter>
<parameter name="drives" required="1" unique="1"><content type="string" /></parameter>
<parameter name="io_timeout"><content type="integer" default="10" /></parameter>
<parameter name="inject_errors"><content type="integer" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="120s" />
<action name="monitor" timeout="120s" interval="30s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
