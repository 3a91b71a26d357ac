<resource-agent name="oralsnr">
<parameters>
<parameter name="sid" required="1" unique="1"><content type="string" /></parameter>
<parameter name="home"><content type="string" /></parameter>
<parameter name="user"><content type="string" /></parameter>
<parameter name="listener" unique="1"><content type="string" default="LISTENER" /></parameter>
<parameter name="tns_admin"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="methods" timeout="5s" />
</actions>
</resource-agent>
