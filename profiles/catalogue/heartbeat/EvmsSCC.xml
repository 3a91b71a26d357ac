<resource-agent name="EvmsSCC">
<parameters>
<parameter name="ignore_deprecation"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="notify" timeout="60s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
