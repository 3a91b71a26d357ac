<resource-agent name="ids">
<parameters>
<parameter name="informixdir"><content type="string" /></parameter>
<parameter name="informixserver"><content type="string" /></parameter>
<parameter name="onconfig"><content type="string" /></parameter>
<parameter name="dbname"><content type="string" default="sysmaster" /></parameter>
<parameter name="sqltestquery"><content type="string" default="SELECT COUNT(*) FROM systables;" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="methods" timeout="5s" />
<action name="usage" timeout="5s" />
</actions>
</resource-agent>
