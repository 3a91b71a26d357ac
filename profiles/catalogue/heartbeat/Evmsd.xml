<resource-agent name="Evmsd">
<parameters>
<parameter name="ignore_deprecation"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
