<resource-agent name="ZFS">
<parameters>
<parameter name="pool" required="1" unique="1"><content type="string" /></parameter>
<parameter name="importargs"><content type="string" /></parameter>
<parameter name="importforce"><content type="boolean" default="true" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="monitor" timeout="30s" interval="5s" />
<action name="validate-all" timeout="30s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
