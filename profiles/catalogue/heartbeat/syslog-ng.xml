<resource-agent name="syslog-ng">
<parameters>
<parameter name="configfile" required="1"><content type="string" /></parameter>
<parameter name="syslog_ng_binary"><content type="string" default="/sbin/syslog-ng" /></parameter>
<parameter name="syslog_ng_ctl"><content type="string" default="/sbin/syslog-ng-ctl" /></parameter>
<parameter name="qdisk_dir"><content type="string" /></parameter>
<parameter name="control_file"><content type="string" /></parameter>
<parameter name="persist_file"><content type="string" /></parameter>
<parameter name="pidfile"><content type="string" /></parameter>
<parameter name="start_opts"><content type="string" /></parameter>
<parameter name="kill_term_timeout"><content type="integer" default="10" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="60s" interval="60s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
