<resource-agent name="eDir88">
<parameters>
<parameter name="eDir_config_file" unique="1"><content type="string" default="/etc/opt/novell/eDirectory/conf/nds.conf" /></parameter>
<parameter name="eDir_monitor_ldap"><content type="boolean" default="0" /></parameter>
<parameter name="eDir_monitor_idm"><content type="boolean" default="0" /></parameter>
<parameter name="eDir_jvm_initial_heap"><content type="integer" /></parameter>
<parameter name="eDir_jvm_max_heap"><content type="integer" /></parameter>
<parameter name="eDir_jvm_options"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="600s" />
<action name="stop" timeout="600s" />
<action name="monitor" timeout="60s" interval="30s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
