<resource-agent name="Squid">
<parameters>
<parameter name="squid_exe" required="1"><content type="string" /></parameter>
<parameter name="squid_conf" required="1" unique="1"><content type="string" /></parameter>
<parameter name="squid_opts"><content type="string" /></parameter>
<parameter name="squid_pidfile" unique="1"><deprecated /><content type="string" /></parameter>
<parameter name="squid_port" required="1" unique="1"><content type="integer" /></parameter>
<parameter name="squid_stop_timeout"><content type="integer" default="10" /></parameter>
<parameter name="debug_mode"><content type="string" /></parameter>
<parameter name="debug_log"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
