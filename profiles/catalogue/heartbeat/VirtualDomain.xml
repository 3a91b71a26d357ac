<resource-agent name="VirtualDomain">
<parameters>
<parameter name="config" required="1" unique="1"><content type="string" /></parameter>
<parameter name="hypervisor"><content type="string" /></parameter>
<parameter name="force_stop"><content type="boolean" default="0" /></parameter>
<parameter name="migration_transport"><content type="string" /></parameter>
<parameter name="migration_user"><content type="string" /></parameter>
<parameter name="migration_downtime"><content type="integer" default="0" /></parameter>
<parameter name="migration_speed"><content type="integer" default="0" /></parameter>
<parameter name="migration_network_suffix"><content type="string" /></parameter>
<parameter name="migrateuri"><content type="string" /></parameter>
<parameter name="migrate_options"><content type="string" /></parameter>
<parameter name="monitor_scripts"><content type="string" /></parameter>
<parameter name="autoset_utilization_cpu"><content type="boolean" default="true" /></parameter>
<parameter name="autoset_utilization_host_memory"><content type="boolean" default="true" /></parameter>
<parameter name="autoset_utilization_hv_memory"><content type="boolean" default="true" /></parameter>
<parameter name="unset_utilization_cpu"><content type="boolean" default="false" /></parameter>
<parameter name="unset_utilization_host_memory"><content type="boolean" default="false" /></parameter>
<parameter name="unset_utilization_hv_memory"><content type="boolean" default="false" /></parameter>
<parameter name="migrateport"><content type="integer" /></parameter>
<parameter name="remoteuri"><content type="string" /></parameter>
<parameter name="save_config_on_stop"><content type="boolean" /></parameter>
<parameter name="sync_config_on_stop"><content type="boolean" /></parameter>
<parameter name="snapshot"><content type="string" /></parameter>
<parameter name="backingfile"><content type="string" /></parameter>
<parameter name="stateless"><content type="boolean" default="false" /></parameter>
<parameter name="copyindirs"><content type="string" /></parameter>
<parameter name="shutdown_mode"><content type="string" /></parameter>
<parameter name="start_resources"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="90s" />
<action name="status" timeout="30s" interval="10s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="migrate_from" timeout="60s" />
<action name="migrate_to" timeout="120s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
