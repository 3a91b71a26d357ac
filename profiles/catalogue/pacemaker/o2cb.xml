<resource-agent name="o2cb">
<parameters>
<parameter name="sysfs"><content type="string" default="/sys/fs" /></parameter>
<parameter name="configfs"><content type="string" default="/sys/kernel/config" /></parameter>
<parameter name="stack"><content type="string" default="pcmk" /></parameter>
<parameter name="daemon_timeout"><content type="string" default="10" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="100s" />
<action name="monitor" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
