<resource-agent name="docker-compose">
<parameters>
<parameter name="binpath"><content type="string" default="/usr/bin/docker-compose" /></parameter>
<parameter name="dirpath" required="1"><content type="string" /></parameter>
<parameter name="ymlfile"><content type="string" default="docker-compose.yml" /></parameter>
</parameters>
<actions>
<action name="start" timeout="240s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="10s" interval="60s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
