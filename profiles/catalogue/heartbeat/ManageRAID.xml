<resource-agent name="ManageRAID">
<parameters>
<parameter name="raidname" required="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="75s" />
<action name="stop" timeout="75s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
