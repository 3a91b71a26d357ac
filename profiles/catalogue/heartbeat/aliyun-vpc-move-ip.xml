<resource-agent name="aliyun-vpc-move-ip">
<parameters>
<parameter name="aliyuncli"><content type="string" default="detect" /></parameter>
<parameter name="address" required="1"><content type="string" /></parameter>
<parameter name="routing_table" required="1"><content type="string" /></parameter>
<parameter name="interface" required="1"><content type="string" default="eth0" /></parameter>
<parameter name="endpoint"><content type="string" default="vpc.aliyuncs.com" /></parameter>
<parameter name="profile"><content type="string" default="default" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="180s" />
<action name="monitor" timeout="30s" interval="30s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
