<resource-agent name="gcp-vpc-move-vip">
<parameters>
<parameter name="alias_ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="alias_range_name"><content type="string" /></parameter>
<parameter name="hostlist"><content type="string" /></parameter>
<parameter name="project"><content type="string" default="default" /></parameter>
<parameter name="serviceaccount"><content type="string" /></parameter>
<parameter name="stackdriver_logging"><content type="boolean" /></parameter>
</parameters>
<actions>
<action name="start" timeout="300s" />
<action name="stop" timeout="15s" />
<action name="monitor" timeout="15s" interval="60s" />
<action name="meta-data" timeout="15s" />
<action name="validate-all" timeout="15s" />
</actions>
</resource-agent>
