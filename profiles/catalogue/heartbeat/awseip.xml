<resource-agent name="awseip">
<parameters>
<parameter name="awscli"><content type="string" default="/usr/bin/aws" /></parameter>
<parameter name="profile"><content type="string" default="default" /></parameter>
<parameter name="elastic_ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="allocation_id" required="1" unique="1"><content type="string" /></parameter>
<parameter name="private_ip_address" unique="1"><content type="string" /></parameter>
<parameter name="api_delay"><content type="integer" default="3" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="monitor" timeout="30s" interval="20s" />
<action name="migrate_to" timeout="30s" />
<action name="migrate_from" timeout="30s" />
<action name="meta-data" timeout="5s" />
<action name="validate" timeout="10s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
