<resource-agent name="lxc">
<parameters>
<parameter name="container" required="1" unique="1"><content type="string" /></parameter>
<parameter name="config" required="1"><content type="string" /></parameter>
<parameter name="log"><content type="string" default="/run/resource-agents/@instance@.log" /></parameter>
<parameter name="use_screen"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="30s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
