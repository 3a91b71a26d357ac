<resource-agent name="slapd">
<parameters>
<parameter name="slapd"><content type="string" default="/usr/sbin/slapd" /></parameter>
<parameter name="ldapsearch"><content type="string" default="ldapsearch" /></parameter>
<parameter name="config" unique="1"><content type="string" /></parameter>
<parameter name="pidfile"><content type="string" /></parameter>
<parameter name="user"><content type="string" /></parameter>
<parameter name="group"><content type="string" /></parameter>
<parameter name="services" unique="1"><content type="string" default="ldap:///" /></parameter>
<parameter name="watch_suffix"><content type="string" /></parameter>
<parameter name="ignore_suffix"><content type="string" /></parameter>
<parameter name="bind_dn"><content type="string" /></parameter>
<parameter name="password"><content type="string" /></parameter>
<parameter name="parameters"><content type="string" /></parameter>
<parameter name="stop_escalate"><content type="integer" default="15" /></parameter>
<parameter name="maxfiles"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
