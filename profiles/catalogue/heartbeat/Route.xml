<resource-agent name="Route">
<parameters>
<parameter name="destination" required="1" unique="1"><content type="string" /></parameter>
<parameter name="device"><content type="string" /></parameter>
<parameter name="gateway"><content type="string" /></parameter>
<parameter name="source"><content type="string" /></parameter>
<parameter name="table"><content type="string" /></parameter>
<parameter name="family"><content type="string" default="detect" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
