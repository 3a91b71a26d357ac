<resource-agent name="sfex">
<parameters>
<parameter name="device" required="1"><content type="string" /></parameter>
<parameter name="index"><content type="integer" default="1" /></parameter>
<parameter name="collision_timeout"><content type="integer" default="1" /></parameter>
<parameter name="monitor_interval"><content type="integer" default="10" /></parameter>
<parameter name="lock_timeout"><content type="integer" default="100" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
