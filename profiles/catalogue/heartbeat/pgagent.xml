<resource-agent name="pgagent">
<parameters>
<parameter name="connection_string"><content type="string" default="user=postgres host=/var/run/postgresql" /></parameter>
<parameter name="user"><content type="string" default="postgres" /></parameter>
<parameter name="options"><content type="string" default="-r 1 -t 1" /></parameter>
</parameters>
<actions>
<action name="start" timeout="5s" />
<action name="stop" timeout="5s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
