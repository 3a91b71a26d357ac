<resource-agent name="portblock">
<parameters>
<parameter name="protocol" required="1"><content type="string" /></parameter>
<parameter name="portno" required="1"><content type="string" /></parameter>
<parameter name="action" required="1"><content type="string" /></parameter>
<parameter name="reset_local_on_unblock_stop"><content type="boolean" default="false" /></parameter>
<parameter name="ip"><content type="string" default="0.0.0.0/0" /></parameter>
<parameter name="tickle_dir"><content type="string" /></parameter>
<parameter name="sync_script"><content type="string" /></parameter>
<parameter name="direction"><content type="string" default="in" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
