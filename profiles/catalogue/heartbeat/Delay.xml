<resource-agent name="Delay">
<parameters>
<parameter name="startdelay"><content type="integer" default="20" /></parameter>
<parameter name="stopdelay"><content type="integer" default="30" /></parameter>
<parameter name="mondelay"><content type="integer" default="30" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="status" timeout="30s" interval="10s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
