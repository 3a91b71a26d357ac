<resource-agent name="oraasm">
<parameters>
<parameter name="user"><content type="string" default="grid" /></parameter>
<parameter name="diskgroup" required="1"><content type="string" /></parameter>
<parameter name="home"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="status" timeout="30s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
