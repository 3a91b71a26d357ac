<resource-agent name="clvm">
<parameters>
<parameter name="with_cmirrord"><content type="boolean" default="false" /></parameter>
<parameter name="daemon_options"><content type="string" default="-d0" /></parameter>
<parameter name="activate_vgs"><content type="boolean" default="true" /></parameter>
<parameter name="exclusive"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="90s" />
<action name="monitor" timeout="90s" interval="30s" />
<action name="meta-data" timeout="10s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
