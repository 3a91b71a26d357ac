<resource-agent name="ServeRAID">
<parameters>
<parameter name="serveraid" required="1"><content type="integer" /></parameter>
<parameter name="mergegroup" required="1"><content type="integer" /></parameter>
</parameters>
<actions>
<action name="start" timeout="40s" />
<action name="stop" timeout="40s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="methods" timeout="5s" />
</actions>
</resource-agent>
