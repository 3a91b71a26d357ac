<resource-agent name="ipsec">
<parameters>
<parameter name="tunnel" required="1" unique="1"><content type="string" /></parameter>
<parameter name="vip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="confdir"><content type="string" default="/etc/ipsec.d/" /></parameter>
<parameter name="fallbacktunnel" unique="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
