<resource-agent name="pgsqlms">
<parameters>
<parameter name="system_user"><content type="string" default="postgres" /></parameter>
<parameter name="bindir"><content type="string" default="/usr/bin" /></parameter>
<parameter name="pgdata" unique="1"><content type="string" default="/var/lib/pgsql/data" /></parameter>
<parameter name="datadir" unique="1"><content type="string" default="PGDATA" /></parameter>
<parameter name="pghost"><content type="string" default="/var/run/postgresql" /></parameter>
<parameter name="pgport"><content type="integer" default="5432" /></parameter>
<parameter name="maxlag"><content type="integer" default="0" /></parameter>
<parameter name="recovery_template" unique="1"><content type="string" default="PGDATA/recovery.conf.pcmk" /></parameter>
<parameter name="start_opts"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60" />
<action name="stop" timeout="60" />
<action name="reload" timeout="20" />
<action name="promote" timeout="30" />
<action name="demote" timeout="120" />
<action name="monitor" timeout="10" interval="15" />
<action name="monitor" timeout="10" interval="15" role="Master" />
<action name="monitor" timeout="10" interval="16" role="Slave" />
<action name="notify" timeout="60" />
<action name="meta-data" timeout="5" />
<action name="validate-all" timeout="5" />
<action name="methods" timeout="5" />
</actions>
</resource-agent>
