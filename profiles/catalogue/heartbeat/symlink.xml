<resource-agent name="symlink">
<parameters>
<parameter name="link" required="1"><content type="string" /></parameter>
<parameter name="target" required="1"><content type="string" /></parameter>
<parameter name="backup_suffix"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="15s" />
<action name="stop" timeout="15s" />
<action name="monitor" timeout="15s" interval="60s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
