<resource-agent name="gcp-vpc-move-ip">
<parameters>
<parameter name="gcloud"><content type="string" default="/usr/bin/gcloud" /></parameter>
<parameter name="configuration"><content type="string" default="default" /></parameter>
<parameter name="ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="vpc_network" required="1"><content type="string" default="default" /></parameter>
<parameter name="interface"><content type="string" default="eth0" /></parameter>
<parameter name="route_name" unique="1"><content type="string" default="ra-gcp-vpc-move-ip" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="30s" interval="60s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
