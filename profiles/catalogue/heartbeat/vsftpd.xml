<resource-agent name="vsftpd">
<parameters>
<parameter name="binpath"><content type="string" default="/usr/sbin/vsftpd" /></parameter>
<parameter name="conffile"><content type="string" default="/etc/vsftpd/vsftpd.conf" /></parameter>
<parameter name="pidfile"><content type="string" default="/var/run/vsftpd.pid" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
