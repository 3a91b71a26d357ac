<resource-agent name="ocivip">
<parameters>
<parameter name="ocicli"><content type="string" default="/usr/local/bin/oci" /></parameter>
<parameter name="secondary_private_ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="cidr_netmask"><content type="integer" default="24" /></parameter>
<parameter name="interface_alias"><content type="integer" default="0" /></parameter>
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
