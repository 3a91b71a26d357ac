<resource-agent name="nvmet-namespace">
<parameters>
<parameter name="nqn" required="1" unique="1"><content type="string" /></parameter>
<parameter name="namespace_id" unique="1"><content type="integer" default="1" /></parameter>
<parameter name="backing_path" required="1"><content type="string" /></parameter>
<parameter name="uuid" required="1" unique="1"><content type="string" /></parameter>
<parameter name="nguid" unique="1"><content type="string" /></parameter>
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
