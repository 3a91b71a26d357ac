<resource-agent name="rabbitmq-server-ha">
<parameters>
<parameter name="binary"><content type="string" default="/usr/sbin/rabbitmq-server" /></parameter>
<parameter name="ctl"><content type="string" default="/usr/sbin/rabbitmqctl" /></parameter>
<parameter name="pid_file"><content type="string" default="/var/run/rabbitmq/pid" /></parameter>
<parameter name="log_dir"><content type="string" default="/var/log/rabbitmq" /></parameter>
<parameter name="username"><content type="string" default="rabbitmq" /></parameter>
<parameter name="groupname"><content type="string" default="rabbitmq" /></parameter>
<parameter name="admin_user"><content type="string" default="guest" /></parameter>
<parameter name="admin_password"><content type="string" default="guest" /></parameter>
<parameter name="definitions_dump_file"><content type="string" default="/etc/rabbitmq/definitions" /></parameter>
<parameter name="command_timeout"><content type="string" /></parameter>
<parameter name="start_time"><content type="string" default="7" /></parameter>
<parameter name="stop_time"><content type="string" default="7" /></parameter>
<parameter name="debug"><content type="boolean" default="false" /></parameter>
<parameter name="mnesia_base"><content type="boolean" default="/var/lib/rabbitmq/mnesia" /></parameter>
<parameter name="mnesia_schema_base"><content type="string" default="/var/lib/rabbitmq" /></parameter>
<parameter name="host_ip"><content type="boolean" default="127.0.0.1" /></parameter>
<parameter name="node_port"><content type="boolean" default="5672" /></parameter>
<parameter name="default_vhost"><content type="string" default="/" /></parameter>
<parameter name="erlang_cookie"><content type="boolean" default="false" /></parameter>
<parameter name="erlang_cookie_file"><content type="boolean" default="/var/lib/rabbitmq/.erlang.cookie" /></parameter>
<parameter name="use_fqdn"><content type="boolean" default="false" /></parameter>
<parameter name="fqdn_prefix"><content type="string" /></parameter>
<parameter name="max_rabbitmqctl_timeouts"><content type="string" default="3" /></parameter>
<parameter name="policy_file"><content type="string" default="/usr/local/sbin/set_rabbitmq_policy" /></parameter>
<parameter name="rmq_feature_health_check"><content type="boolean" default="true" /></parameter>
<parameter name="rmq_feature_local_list_queues"><content type="boolean" default="true" /></parameter>
<parameter name="limit_nofile"><content type="string" default="65535" /></parameter>
<parameter name="avoid_using_iptables"><content type="boolean" default="false" /></parameter>
<parameter name="allowed_cluster_nodes"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" />
<action name="monitor" timeout="30s" interval="5s" />
<action name="monitor" timeout="30s" interval="3s" role="Promoted" />
<action name="promote" timeout="30s" />
<action name="demote" timeout="30s" />
<action name="notify" timeout="20s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
