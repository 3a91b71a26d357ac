<resource-agent name="named">
<parameters>
<parameter name="named"><content type="string" default="/usr/sbin/named" /></parameter>
<parameter name="rndc"><content type="string" default="/usr/sbin/rndc" /></parameter>
<parameter name="host"><content type="string" default="/usr/bin/host" /></parameter>
<parameter name="named_user"><content type="string" default="named" /></parameter>
<parameter name="named_config" unique="1"><content type="string" /></parameter>
<parameter name="named_pidfile" unique="1"><content type="string" default="/var/run/named/named.pid" /></parameter>
<parameter name="named_rootdir" unique="1"><content type="string" /></parameter>
<parameter name="named_options"><content type="string" /></parameter>
<parameter name="named_keytab_file"><content type="string" /></parameter>
<parameter name="rndc_options"><content type="string" /></parameter>
<parameter name="host_options"><content type="string" /></parameter>
<parameter name="monitor_request"><content type="string" default="localhost" /></parameter>
<parameter name="monitor_response"><content type="string" default="127.0.0.1" /></parameter>
<parameter name="monitor_ip"><content type="string" default="127.0.0.1" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="reload" timeout="60s" />
<action name="status" timeout="10s" />
<action name="monitor" timeout="30s" interval="30s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
<action name="methods" timeout="5s" />
</actions>
</resource-agent>
