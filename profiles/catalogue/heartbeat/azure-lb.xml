<resource-agent name="azure-lb">
<parameters>
<parameter name="nc"><content type="string" default="/usr/bin/nc" /></parameter>
<parameter name="port"><content type="string" default="61000" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
