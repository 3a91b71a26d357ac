<resource-agent name="dovecot">
<parameters>
<parameter name="binary"><content type="string" default="/usr/sbin/dovecot" /></parameter>
<parameter name="config_file" unique="1"><content type="string" /></parameter>
<parameter name="pid_file" unique="1"><content type="string" default="/var/run/dovecot/master.pid" /></parameter>
<parameter name="parameters"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="reload" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
