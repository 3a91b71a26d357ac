<resource-agent name="nvmet-subsystem">
<parameters>
<parameter name="nqn" required="1" unique="1"><content type="string" /></parameter>
<parameter name="allowed_initiators"><content type="string" /></parameter>
<parameter name="serial"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
