<resource-agent name="rsyslog">
<parameters>
<parameter name="configfile" required="1" unique="1"><content type="string" /></parameter>
<parameter name="rsyslog_binary"><content type="string" default="/sbin/rsyslogd" /></parameter>
<parameter name="start_opts"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="60s" />
<action name="status" timeout="20s" />
<action name="monitor" timeout="20s" interval="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
