<resource-agent name="ClusterMon">
<parameters>
<parameter name="user"><content type="string" default="root" /></parameter>
<parameter name="update"><content type="integer" default="15000" /></parameter>
<parameter name="extra_options"><content type="string" /></parameter>
<parameter name="pidfile" unique-group="pidfile"><content type="string" default="/tmp/ClusterMon_@instance@.pid" /></parameter>
<parameter name="htmlfile" unique-group="htmlfile"><content type="string" default="/tmp/ClusterMon_@instance@.html" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
