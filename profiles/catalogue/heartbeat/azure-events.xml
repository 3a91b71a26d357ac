<resource-agent name="azure-events">
<parameters>
<parameter name="eventTypes"><content type="string" default="Reboot,Redeploy" /></parameter>
<parameter name="verbose"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="validate-all" timeout="20s" />
<action name="monitor" timeout="240s" interval="10s" />
<action name="meta-data" timeout="10s" />
</actions>
</resource-agent>
