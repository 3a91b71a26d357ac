<resource-agent name="tomcat">
<parameters>
<parameter name="tomcat_name" unique="1"><content type="string" default="tomcat" /></parameter>
<parameter name="script_log" unique="1"><content type="string" default="/var/log/tomcat.log" /></parameter>
<parameter name="tomcat_stop_timeout"><deprecated /><content type="integer" /></parameter>
<parameter name="tomcat_suspend_trialcount"><deprecated /><content type="integer" /></parameter>
<parameter name="tomcat_user"><content type="string" default="root" /></parameter>
<parameter name="statusurl"><content type="string" default="http://127.0.0.1:8080" /></parameter>
<parameter name="max_stop_time"><content type="integer" /></parameter>
<parameter name="java_home" required="1"><content type="string" /></parameter>
<parameter name="java_opts"><content type="string" /></parameter>
<parameter name="catalina_home" required="1"><content type="string" /></parameter>
<parameter name="catalina_base" unique="1"><content type="string" /></parameter>
<parameter name="catalina_out" unique="1"><content type="string" default="/logs/catalina.out" /></parameter>
<parameter name="catalina_pid" unique="1"><content type="string" /></parameter>
<parameter name="force_systemd"><content type="string" default="0" /></parameter>
<parameter name="tomcat_start_script"><content type="string" /></parameter>
<parameter name="tomcat_start_opts"><content type="string" /></parameter>
<parameter name="catalina_opts"><content type="string" /></parameter>
<parameter name="catalina_tmpdir" unique="1"><content type="string" /></parameter>
<parameter name="catalina_rotate_log"><content type="boolean" default="NO" /></parameter>
<parameter name="catalina_rotatetime"><content type="integer" default="86400" /></parameter>
<parameter name="java_endorsed_dirs" unique="1"><content type="string" /></parameter>
<parameter name="logging_config" unique="1"><content type="string" /></parameter>
<parameter name="logging_manager" unique="1"><content type="string" /></parameter>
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
