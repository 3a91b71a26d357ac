<resource-agent name="rabbitmq-server">
  <parameters>
    <parameter name="binary"/>
    <parameter name="ctl"/>
    <parameter name="pid_file"/>
    <parameter name="log_dir"/>
    <parameter name="username"/>
    <parameter name="groupname"/>
    <parameter name="admin_user"/>
    <parameter name="admin_password"/>
    <parameter name="definitions_dump_file"/>
    <parameter name="command_timeout"/>
    <parameter name="start_time"/>
    <parameter name="stop_time"/>
    <parameter name="debug"/>
    <parameter name="mnesia_base"/>
    <parameter name="mnesia_schema_base"/>
    <parameter name="host_ip"/>
    <parameter name="node_port"/>
    <parameter name="default_vhost"/>
    <parameter name="erlang_cookie"/>
    <parameter name="erlang_cookie_file"/>
    <parameter name="use_fqdn"/>
    <parameter name="fqdn_prefix"/>
    <parameter name="max_rabbitmqctl_timeouts"/>
    <parameter name="policy_file"/>
    <parameter name="rmq_feature_health_check"/>
    <parameter name="rmq_feature_local_list_queues"/>
    <parameter name="limit_nofile"/>
    <parameter name="avoid_using_iptables"/>
    <parameter name="allowed_cluster_nodes"/>
  </parameters>
  <actions>
    <action name="start"/>
    <action name="stop"/>
    <action name="monitor"/>
    <action name="promote"/>
    <action name="demote"/>
    <action name="notify"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1" agents="ocf:mirantis:rabbitmq-server ocf:fuel:rabbitmq-server
        ocf:heartbeat:rabbitmq-server-ha ocf:rabbitmq:rabbitmq-server-ha">
      <parameter name="node_port" type="port" default="5672"/>
      <parameter name="mnesia_base" type="path" default="/var/lib/rabbitmq/mnesia"/>
      <parameter name="erlang_cookie" secret="true"/>

      <identity kind="tcp-port" of="node_port" scope="node"/>
      <needs kind="path" of="mnesia_base" private="true" verb="keeps its data in"/>
      <!-- Every copy serves clients, whichever is promoted. -->
      <multi-primary/>
    </stackable>
  </special>
</resource-agent>
