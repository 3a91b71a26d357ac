<resource-agent name="gcp-ilb">
<parameters>
<parameter name="port"><content type="string" default="60000" /></parameter>
<parameter name="cat"><content type="string" default="nc" /></parameter>
<parameter name="log_enable"><content type="string" default="false" /></parameter>
<parameter name="log_cmd"><content type="string" default="gcloud" /></parameter>
<parameter name="log_params"><content type="string" default="logging write GCPILB" /></parameter>
<parameter name="log_end_params"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="30s" />
<action name="monitor" timeout="30s" interval="30s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
