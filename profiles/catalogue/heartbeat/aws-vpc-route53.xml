<resource-agent name="aws-vpc-route53">
<parameters>
<parameter name="awscli"><content type="string" default="/usr/bin/aws" /></parameter>
<parameter name="profile"><content type="string" default="default" /></parameter>
<parameter name="hostedzoneid" required="1"><content type="string" /></parameter>
<parameter name="fullname" required="1"><content type="string" /></parameter>
<parameter name="ip"><content type="string" default="local" /></parameter>
<parameter name="ttl"><content type="string" default="10" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="180s" interval="300s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
