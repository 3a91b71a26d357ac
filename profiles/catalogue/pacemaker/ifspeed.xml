<resource-agent name="ifspeed">
<parameters>
<parameter name="name" unique-group="name"><content type="string" default="ifspeed" /></parameter>
<parameter name="iface" unique-group="iface"><content type="string" /></parameter>
<parameter name="ip" unique-group="ip"><content type="string" /></parameter>
<parameter name="bridge_ports" unique-group="iface"><content type="string" default="detect" /></parameter>
<parameter name="weight_base"><content type="integer" default="1000" /></parameter>
<parameter name="dampen"><content type="integer" default="5" /></parameter>
<parameter name="debug"><content type="string" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
