<resource-agent name="openstack-virtual-ip">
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
<parameter name="ip" required="1"><content type="string" /></parameter>
<parameter name="subnet_id" required="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="180s" interval="60s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
