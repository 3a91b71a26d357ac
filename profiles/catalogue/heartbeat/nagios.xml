<resource-agent name="nagios">
<parameters>
<parameter name="user"><content type="string" default="nagios" /></parameter>
<parameter name="group"><content type="string" default="nagios" /></parameter>
<parameter name="binary"><content type="string" default="/usr/sbin/nagios" /></parameter>
<parameter name="config"><content type="string" default="/etc/nagios/nagios.cfg" /></parameter>
<parameter name="log"><content type="string" default="/var/log/nagios/nagios.log" /></parameter>
<parameter name="retention"><content type="string" default="/var/log/nagios/retention.dat" /></parameter>
<parameter name="command"><content type="string" default="/var/log/nagios/rw/nagios.cmd" /></parameter>
<parameter name="pid"><content type="string" default="/var/run/nagios.pid" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="20s" />
</actions>
</resource-agent>
