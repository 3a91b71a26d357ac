<resource-agent name="iface-macvlan">
<parameters>
<parameter name="device" required="1"><content type="string" /></parameter>
<parameter name="name" required="1" unique="1"><content type="string" /></parameter>
<parameter name="mode"><content type="string" default="bridge" /></parameter>
<parameter name="mac" unique="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
