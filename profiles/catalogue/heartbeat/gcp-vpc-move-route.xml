<resource-agent name="gcp-vpc-move-route">
<parameters>
<parameter name="ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="vpc_network"><content type="string" default="default" /></parameter>
<parameter name="project"><content type="string" default="default" /></parameter>
<parameter name="interface"><content type="string" default="eth0" /></parameter>
<parameter name="route_name" unique="1"><content type="string" default="ra-gcp-vpc-move-route" /></parameter>
<parameter name="serviceaccount"><content type="string" /></parameter>
<parameter name="stackdriver_logging"><content type="boolean" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="30s" interval="60s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
