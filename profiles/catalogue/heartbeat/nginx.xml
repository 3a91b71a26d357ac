<resource-agent name="nginx">
<parameters>
<parameter name="configfile" unique="1"><content type="string" /></parameter>
<parameter name="httpd"><content type="string" default="/usr/sbin/httpd" /></parameter>
<parameter name="port"><content type="integer" /></parameter>
<parameter name="status10url"><content type="string" /></parameter>
<parameter name="status10regex"><content type="string" default="Reading: [0-9]+ Writing: [0-9]+ Waiting: [0-9]+" /></parameter>
<parameter name="testclient"><content type="string" /></parameter>
<parameter name="test20url"><content type="string" /></parameter>
<parameter name="test20regex"><content type="string" /></parameter>
<parameter name="test20conffile"><content type="string" /></parameter>
<parameter name="test20name"><content type="string" /></parameter>
<parameter name="external_monitor30_cmd"><content type="string" /></parameter>
<parameter name="options"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="40s" />
<action name="stop" timeout="60s" />
<action name="reload" timeout="40s" />
<action name="status" timeout="30s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="monitor" timeout="30s" interval="30s" depth="10" />
<action name="monitor" timeout="45s" depth="20" />
<action name="monitor" timeout="60s" depth="30" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
