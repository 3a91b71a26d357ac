<resource-agent name="NodeUtilization">
<parameters>
<parameter name="dynamic"><content type="boolean" default="true" /></parameter>
<parameter name="utilization_cpu"><content type="boolean" default="true" /></parameter>
<parameter name="utilization_cpu_reservation"><content type="integer" default="1" /></parameter>
<parameter name="utilization_host_memory"><content type="boolean" default="true" /></parameter>
<parameter name="utilization_host_memory_reservation"><content type="integer" default="512" /></parameter>
<parameter name="utilization_hv_memory"><content type="boolean" default="true" /></parameter>
<parameter name="utilization_hv_memory_reservation"><content type="integer" default="512" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="100s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
