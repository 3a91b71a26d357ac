<resource-agent name="galera">
<parameters>
<parameter name="binary"><content type="string" /></parameter>
<parameter name="client_binary"><content type="string" /></parameter>
<parameter name="config"><content type="string" /></parameter>
<parameter name="datadir"><content type="string" /></parameter>
<parameter name="user"><content type="string" /></parameter>
<parameter name="group"><content type="string" /></parameter>
<parameter name="log"><content type="string" /></parameter>
<parameter name="pid"><content type="string" /></parameter>
<parameter name="socket"><content type="string" /></parameter>
<parameter name="enable_creation"><content type="boolean" /></parameter>
<parameter name="additional_parameters"><content type="string" /></parameter>
<parameter name="wsrep_cluster_address" required="1"><content type="string" /></parameter>
<parameter name="cluster_host_map"><content type="string" /></parameter>
<parameter name="check_user"><content type="string" /></parameter>
<parameter name="check_passwd"><content type="string" /></parameter>
<parameter name="check_passwd_use_empty"><content type="boolean" default="0" /></parameter>
<parameter name="two_node_mode"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="30s" interval="20s" />
<action name="monitor" timeout="30s" interval="10s" role="Promoted" />
<action name="monitor" timeout="30s" interval="30s" role="Unpromoted" />
<action name="promote" timeout="300s" />
<action name="demote" timeout="120s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
