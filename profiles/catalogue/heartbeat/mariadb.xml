<resource-agent name="mariadb">
<parameters>
<parameter name="binary"><content type="string" default="/usr/bin/mysqld_safe" /></parameter>
<parameter name="client_binary"><content type="string" default="mysql" /></parameter>
<parameter name="config"><content type="string" default="/etc/mysql/my.cnf" /></parameter>
<parameter name="datadir"><content type="string" default="/var/lib/mysql" /></parameter>
<parameter name="user"><content type="string" default="mysql" /></parameter>
<parameter name="group"><content type="string" default="mysql" /></parameter>
<parameter name="log"><content type="string" default="/var/log/mysql/error.log" /></parameter>
<parameter name="node_list" required="1"><content type="string" /></parameter>
<parameter name="pid"><content type="string" default="/var/run/mysqld/mysqld.pid" /></parameter>
<parameter name="socket"><content type="string" default="/var/run/mysqld/mysqld.sock" /></parameter>
<parameter name="test_table"><content type="string" default="mysql.user" /></parameter>
<parameter name="test_user"><content type="string" default="root" /></parameter>
<parameter name="test_passwd"><content type="string" /></parameter>
<parameter name="enable_creation"><content type="boolean" default="0" /></parameter>
<parameter name="additional_parameters"><content type="string" /></parameter>
<parameter name="replication_user"><content type="string" default="root" /></parameter>
<parameter name="replication_passwd"><content type="string" /></parameter>
<parameter name="replication_port"><content type="string" default="3306" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="30s" interval="20s" />
<action name="monitor" timeout="30s" interval="10s" role="Promoted" />
<action name="monitor" timeout="30s" interval="30s" role="Unpromoted" />
<action name="promote" timeout="120s" />
<action name="demote" timeout="120s" />
<action name="notify" timeout="90s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
