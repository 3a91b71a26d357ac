<resource-agent name="rkt">
<parameters>
<parameter name="image" required="1"><content type="string" /></parameter>
<parameter name="name"><content type="string" /></parameter>
<parameter name="allow_pull"><content type="boolean" /></parameter>
<parameter name="run_opts"><content type="string" /></parameter>
<parameter name="run_cmd"><content type="string" /></parameter>
<parameter name="mount_points"><content type="string" /></parameter>
<parameter name="monitor_cmd"><content type="string" /></parameter>
<parameter name="force_kill"><content type="boolean" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="90s" />
<action name="monitor" timeout="30s" interval="30s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
