<resource-agent name="openstack-info">
<parameters>
<parameter name="cloud"><content type="string" /></parameter>
<parameter name="openrc"><content type="string" /></parameter>
<parameter name="auth_url"><content type="string" /></parameter>
<parameter name="username"><content type="string" /></parameter>
<parameter name="password"><content type="string" /></parameter>
<parameter name="project_name"><content type="string" /></parameter>
<parameter name="user_domain_name"><content type="string" default="Default" /></parameter>
<parameter name="project_domain_name"><content type="string" default="Default" /></parameter>
<parameter name="openstackcli"><content type="string" default="/usr/bin/openstack" /></parameter>
<parameter name="insecure"><content type="boolean" default="false" /></parameter>
<parameter name="pidfile"><content type="string" default="/run/resource-agents/OSInfo-" /></parameter>
<parameter name="delay"><content type="string" default="0" /></parameter>
<parameter name="curlcli"><content type="string" default="/usr/bin/curl" /></parameter>
<parameter name="pythoncli"><content type="string" default="/usr/bin/python3" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="180s" interval="60s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
