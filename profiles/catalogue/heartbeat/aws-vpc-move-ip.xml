<resource-agent name="aws-vpc-move-ip">
<parameters>
<parameter name="awscli"><content type="string" default="/usr/bin/aws" /></parameter>
<parameter name="profile"><content type="string" default="default" /></parameter>
<parameter name="region"><content type="string" /></parameter>
<parameter name="ip" required="1"><content type="string" /></parameter>
<parameter name="address"><deprecated /><content type="string" /></parameter>
<parameter name="routing_table" required="1"><content type="string" /></parameter>
<parameter name="routing_table_role"><content type="string" /></parameter>
<parameter name="interface" required="1"><content type="string" default="eth0" /></parameter>
<parameter name="iflabel"><content type="string" /></parameter>
<parameter name="monapi"><content type="boolean" default="false" /></parameter>
<parameter name="lookup_type"><content type="string" default="InstanceId" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="30s" interval="60s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
