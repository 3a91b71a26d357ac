<resource-agent name="LVM">
<parameters>
<parameter name="volgrpname" required="1" unique="1"><content type="string" /></parameter>
<parameter name="exclusive"><content type="boolean" default="false" /></parameter>
<parameter name="tag"><content type="string" default="pacemaker" /></parameter>
<parameter name="partial_activation"><content type="string" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="status" timeout="30s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="methods" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
