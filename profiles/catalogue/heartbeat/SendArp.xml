<resource-agent name="SendArp">
<parameters>
<parameter name="ip" required="1"><content type="string" /></parameter>
<parameter name="nic" required="1"><content type="string" /></parameter>
<parameter name="background"><content type="boolean" default="true" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
