<resource-agent name="VIPArip">
<parameters>
<parameter name="ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="nic"><content type="string" default="eth0" /></parameter>
<parameter name="zebra_binary"><content type="string" default="/usr/sbin/zebra" /></parameter>
<parameter name="ripd_binary"><content type="string" default="/usr/sbin/ripd" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="5s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
