<resource-agent name="Xen">
<parameters>
<parameter name="xmfile" required="1"><content type="string" default="/etc/xen/vm/MyDomU" /></parameter>
<parameter name="name"><content type="string" /></parameter>
<parameter name="shutdown_timeout"><content type="string" /></parameter>
<parameter name="shutdown_acpi"><content type="boolean" default="0" /></parameter>
<parameter name="allow_mem_management"><content type="boolean" default="0" /></parameter>
<parameter name="node_ip_attribute"><content type="string" /></parameter>
<parameter name="reserved_Dom0_memory"><content type="string" default="512" /></parameter>
<parameter name="autoset_utilization_cpu"><content type="boolean" default="false" /></parameter>
<parameter name="autoset_utilization_hv_memory"><content type="boolean" default="false" /></parameter>
<parameter name="monitor_scripts"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="40s" />
<action name="migrate_from" timeout="120s" />
<action name="migrate_to" timeout="120s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
