<resource-agent name="pgsql">
<parameters>
<parameter name="pgctl"><content type="string" default="/usr/bin/pg_ctl" /></parameter>
<parameter name="start_opt"><content type="string" /></parameter>
<parameter name="ctl_opt"><content type="string" /></parameter>
<parameter name="psql"><content type="string" default="/usr/bin/psql" /></parameter>
<parameter name="pgdata"><content type="string" default="/var/lib/pgsql/data" /></parameter>
<parameter name="pgdba"><content type="string" default="postgres" /></parameter>
<parameter name="pghost"><content type="string" /></parameter>
<parameter name="pgport"><content type="integer" default="5432" /></parameter>
<parameter name="pglibs"><content type="string" default="/usr/lib" /></parameter>
<parameter name="monitor_user"><content type="string" /></parameter>
<parameter name="monitor_password"><content type="string" /></parameter>
<parameter name="monitor_sql"><content type="string" default="select now();" /></parameter>
<parameter name="config"><content type="string" default="/var/lib/pgsql/data/postgresql.conf" /></parameter>
<parameter name="pgdb"><content type="string" default="template1" /></parameter>
<parameter name="logfile"><content type="string" default="/dev/null" /></parameter>
<parameter name="socketdir"><content type="string" /></parameter>
<parameter name="stop_escalate"><content type="integer" default="90" /></parameter>
<parameter name="rep_mode"><content type="string" default="none" /></parameter>
<parameter name="node_list"><content type="string" /></parameter>
<parameter name="restore_command"><content type="string" /></parameter>
<parameter name="archive_cleanup_command"><content type="string" /></parameter>
<parameter name="recovery_end_command"><content type="string" /></parameter>
<parameter name="master_ip"><content type="string" /></parameter>
<parameter name="repuser"><content type="string" default="postgres" /></parameter>
<parameter name="primary_conninfo_opt"><content type="string" /></parameter>
<parameter name="restart_on_promote"><content type="boolean" default="false" /></parameter>
<parameter name="replication_slot_name"><content type="string" /></parameter>
<parameter name="tmpdir"><content type="string" default="/var/lib/pgsql/tmp" /></parameter>
<parameter name="xlog_check_count"><content type="integer" default="3" /></parameter>
<parameter name="crm_attr_timeout"><content type="integer" default="5" /></parameter>
<parameter name="stop_escalate_in_slave"><content type="integer" default="90" /></parameter>
<parameter name="check_wal_receiver"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="30s" interval="30s" />
<action name="monitor" timeout="30s" interval="29s" role="Promoted" />
<action name="promote" timeout="120s" />
<action name="demote" timeout="120s" />
<action name="notify" timeout="90s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
<action name="methods" timeout="5s" />
</actions>
</resource-agent>
