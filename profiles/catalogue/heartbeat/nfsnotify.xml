<resource-agent name="nfsnotify">
<parameters>
<parameter name="source_host"><content type="string" /></parameter>
<parameter name="notify_args"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="90s" />
<action name="monitor" timeout="90s" interval="30s" />
<action name="reload" timeout="90s" />
<action name="meta-data" timeout="10s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
