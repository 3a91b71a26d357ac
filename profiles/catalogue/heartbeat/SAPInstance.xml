<resource-agent name="SAPInstance">
<parameters>
<parameter name="InstanceName" required="1" unique="1"><content type="string" /></parameter>
<parameter name="DIR_EXECUTABLE"><content type="string" /></parameter>
<parameter name="DIR_PROFILE"><content type="string" /></parameter>
<parameter name="START_PROFILE" unique="1"><content type="string" /></parameter>
<parameter name="START_WAITTIME"><content type="string" default="3600" /></parameter>
<parameter name="AUTOMATIC_RECOVER"><content type="boolean" default="false" /></parameter>
<parameter name="MONITOR_SERVICES"><content type="string" default="disp+work|msg_server|enserver|enrepserver|jcontrol|jstart|enq_server|enq_replicator" /></parameter>
<parameter name="SHUTDOWN_METHOD"><content type="string" default="normal" /></parameter>
<parameter name="ERS_InstanceName" unique="1"><content type="string" /></parameter>
<parameter name="ERS_START_PROFILE" unique="1"><content type="string" /></parameter>
<parameter name="PRE_START_USEREXIT"><content type="string" /></parameter>
<parameter name="POST_START_USEREXIT"><content type="string" /></parameter>
<parameter name="PRE_STOP_USEREXIT"><content type="string" /></parameter>
<parameter name="POST_STOP_USEREXIT"><content type="string" /></parameter>
<parameter name="IS_ERS"><content type="boolean" default="false" /></parameter>
<parameter name="MINIMAL_PROBE"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="180s" />
<action name="stop" timeout="240s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="60s" interval="120s" />
<action name="monitor" timeout="60s" interval="121s" role="Unpromoted" />
<action name="monitor" timeout="60s" interval="119s" role="Promoted" />
<action name="promote" timeout="320s" />
<action name="demote" timeout="320s" />
<action name="reload" timeout="320s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="methods" timeout="5s" />
</actions>
</resource-agent>
