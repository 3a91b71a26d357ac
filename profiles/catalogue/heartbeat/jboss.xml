<resource-agent name="jboss">
<parameters>
<parameter name="jboss_version"><content type="integer" default="5" /></parameter>
<parameter name="resource_name" unique="1"><content type="string" default="@instance@" /></parameter>
<parameter name="console" unique="1"><content type="string" default="/var/log/@instance@.log" /></parameter>
<parameter name="shutdown_timeout"><content type="integer" default="5" /></parameter>
<parameter name="kill_timeout"><content type="integer" default="10" /></parameter>
<parameter name="user"><content type="string" default="root" /></parameter>
<parameter name="statusurl"><content type="string" default="http://127.0.0.1:8080" /></parameter>
<parameter name="java_home"><content type="string" /></parameter>
<parameter name="java_opts"><content type="string" /></parameter>
<parameter name="jboss_home" required="1"><content type="string" /></parameter>
<parameter name="jboss_base_dir"><content type="string" /></parameter>
<parameter name="pstring"><content type="string" default="java -Dprogram.name=run.sh" /></parameter>
<parameter name="run_command"><content type="string" default="/bin/run.sh" /></parameter>
<parameter name="run_opts"><content type="string" default="-c default" /></parameter>
<parameter name="shutdown_opts"><content type="string" default="-s 127.0.0.1:1099" /></parameter>
<parameter name="rotate_consolelog"><content type="boolean" default="false" /></parameter>
<parameter name="rotate_value"><content type="integer" default="86400" /></parameter>
<parameter name="rotate_logsuffix"><content type="integer" default=".%F" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="30s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
