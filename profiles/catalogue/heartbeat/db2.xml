<resource-agent name="db2">
<parameters>
<parameter name="instance" required="1" unique="1"><content type="string" /></parameter>
<parameter name="dblist"><content type="string" /></parameter>
<parameter name="admin"><deprecated /><content type="string" /></parameter>
<parameter name="dbpartitionnum"><content type="string" default="0" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="promote" timeout="120s" />
<action name="demote" timeout="120s" />
<action name="notify" timeout="10s" />
<action name="monitor" timeout="60s" interval="20s" />
<action name="monitor" timeout="60s" interval="22s" role="Promoted" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
