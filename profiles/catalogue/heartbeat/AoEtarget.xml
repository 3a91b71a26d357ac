<resource-agent name="AoEtarget">
<parameters>
<parameter name="device" required="1"><content type="string" /></parameter>
<parameter name="nic" required="1"><content type="string" default="eth0" /></parameter>
<parameter name="shelf"><content type="integer" /></parameter>
<parameter name="slot" required="1"><content type="integer" /></parameter>
<parameter name="pid" unique="1"><content type="string" default="/run/resource-agents/AoEtarget-@instance@.pid" /></parameter>
<parameter name="binary"><content type="string" default="/usr/sbin/vblade" /></parameter>
</parameters>
<actions>
<action name="start" timeout="15s" />
<action name="stop" timeout="15s" />
<action name="monitor" timeout="15s" interval="10s" />
<action name="reload" timeout="15s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="15s" />
</actions>
</resource-agent>
