<resource-agent name="pingd">
<parameters>
<parameter name="pidfile"><content type="string" default="/run/resource-agents/pingd-@instance@" /></parameter>
<parameter name="user"><content type="string" default="root" /></parameter>
<parameter name="dampen"><content type="integer" default="1s" /></parameter>
<parameter name="set"><content type="integer" /></parameter>
<parameter name="name"><content type="integer" default="pingd" /></parameter>
<parameter name="section"><content type="integer" /></parameter>
<parameter name="multiplier"><content type="integer" /></parameter>
<parameter name="host_list"><content type="integer" /></parameter>
<parameter name="ignore_deprecation"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
