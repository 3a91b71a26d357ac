<resource-agent name="ldirectord">
<parameters>
<parameter name="configfile" unique="1"><content type="string" default="/etc/ha.d/ldirectord.cf" /></parameter>
<parameter name="ldirectord"><content type="string" default="/usr/sbin/ldirectord" /></parameter>
</parameters>
<actions>
<action name="start" timeout="15" />
<action name="stop" timeout="15" />
<action name="monitor" timeout="10" interval="20" />
<action name="meta-data" timeout="10" />
<action name="validate-all" timeout="10" />
</actions>
</resource-agent>
