<resource-agent name="controld">
<parameters>
<parameter name="args"><content type="string" default="-s 0" /></parameter>
<parameter name="daemon" unique-group="daemon"><content type="string" default="dlm_controld" /></parameter>
<parameter name="allow_stonith_disabled"><content type="string" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="100s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
