<resource-agent name="ping">
<parameters>
<parameter name="pidfile" unique-group="pidfile"><content type="string" default="/var/run/ping-@instance@" /></parameter>
<parameter name="dampen" reloadable="1"><content type="integer" default="5s" /></parameter>
<parameter name="name" unique-group="name"><content type="string" default="pingd" /></parameter>
<parameter name="multiplier"><content type="integer" default="1" /></parameter>
<parameter name="host_list" required="1"><content type="string" /></parameter>
<parameter name="attempts" reloadable="1"><content type="integer" default="3" /></parameter>
<parameter name="timeout" reloadable="1"><content type="integer" default="2" /></parameter>
<parameter name="options"><content type="string" /></parameter>
<parameter name="failure_score"><content type="integer" /></parameter>
<parameter name="use_fping"><content type="boolean" default="1" /></parameter>
<parameter name="debug" reloadable="1"><content type="string" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="60s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
<action name="reload-agent" timeout="20s" />
</actions>
</resource-agent>
