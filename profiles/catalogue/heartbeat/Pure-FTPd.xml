<resource-agent name="Pure-FTPd">
<parameters>
<parameter name="script" unique="1"><content type="string" default="/sbin/pure-config.pl" /></parameter>
<parameter name="conffile" unique="1"><content type="string" default="/etc/pure-ftpd/pure-ftpd.conf" /></parameter>
<parameter name="daemon_type" unique="1"><content type="string" /></parameter>
<parameter name="pidfile"><content type="string" default="/run/resource-agents/pure-ftpd-@instance@.pid" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
