<resource-agent name="LVM-activate">
<parameters>
<parameter name="vgname" required="1"><content type="string" /></parameter>
<parameter name="lvname"><content type="string" /></parameter>
<parameter name="vg_access_mode" required="1"><content type="string" /></parameter>
<parameter name="activation_mode"><content type="string" default="exclusive" /></parameter>
<parameter name="tag"><content type="string" default="pacemaker" /></parameter>
<parameter name="partial_activation"><content type="string" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="90s" />
<action name="monitor" timeout="90s" interval="30s" />
<action name="meta-data" timeout="10s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
