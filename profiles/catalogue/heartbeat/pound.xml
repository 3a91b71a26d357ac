<resource-agent name="pound">
<parameters>
<parameter name="config" required="1" unique="1"><content type="string" /></parameter>
<parameter name="name" unique="1"><content type="string" default="@instance@" /></parameter>
<parameter name="pid" unique="1"><content type="string" default="/var/run/pound_@instance@.pid" /></parameter>
<parameter name="binary"><content type="string" default="pound" /></parameter>
<parameter name="ctl_binary"><content type="string" default="poundctl" /></parameter>
<parameter name="socket_path"><content type="string" default="/var/lib/pound/pound.cfg" /></parameter>
<parameter name="maxfiles"><content type="integer" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="status" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
