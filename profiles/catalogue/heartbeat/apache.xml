<resource-agent name="apache">
<parameters>
<parameter name="configfile" unique="1"><content type="string" default="/etc/httpd/conf/httpd.conf" /></parameter>
<parameter name="httpd"><content type="string" default="/usr/sbin/httpd" /></parameter>
<parameter name="port"><content type="integer" /></parameter>
<parameter name="statusurl"><content type="string" /></parameter>
<parameter name="testregex"><content type="string" default="exists, but impossible to show in a human readable format (try grep testregex)" /></parameter>
<parameter name="client"><content type="string" /></parameter>
<parameter name="testurl"><content type="string" /></parameter>
<parameter name="testregex10"><content type="string" /></parameter>
<parameter name="testconffile"><content type="string" /></parameter>
<parameter name="testname"><content type="string" /></parameter>
<parameter name="options"><content type="string" /></parameter>
<parameter name="envfiles"><content type="string" default="/etc/apache2/envvars" /></parameter>
<parameter name="use_ipv6"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="40s" />
<action name="stop" timeout="60s" />
<action name="status" timeout="30s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
