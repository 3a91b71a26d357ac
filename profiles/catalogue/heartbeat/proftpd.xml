<resource-agent name="proftpd">
<parameters>
<parameter name="binary"><content type="string" default="/usr/sbin/proftpd" /></parameter>
<parameter name="conffile"><content type="string" default="/etc/proftpd.conf" /></parameter>
<parameter name="pidfile"><content type="string" default="/var/run/proftpd.pid" /></parameter>
<parameter name="curl_binary"><content type="string" default="/usr/bin/curl" /></parameter>
<parameter name="curl_url"><content type="string" default="ftp://localhost/" /></parameter>
<parameter name="test_user"><content type="string" default="test" /></parameter>
<parameter name="test_pass"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="monitor" timeout="20s" interval="120s" depth="10" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
