<resource-agent name="gcp-pd-move">
<parameters>
<parameter name="disk_name" required="1" unique="1"><content type="string" /></parameter>
<parameter name="disk_scope"><content type="string" default="detect" /></parameter>
<parameter name="disk_csek_file"><content type="string" /></parameter>
<parameter name="mode"><content type="string" default="READ_WRITE" /></parameter>
<parameter name="device_name"><content type="boolean" /></parameter>
<parameter name="stackdriver_logging"><content type="string" default="no" /></parameter>
</parameters>
<actions>
<action name="start" timeout="300s" />
<action name="stop" timeout="15s" />
<action name="monitor" timeout="15s" interval="10s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
