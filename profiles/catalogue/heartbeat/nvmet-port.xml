<resource-agent name="nvmet-port">
<parameters>
<parameter name="port_id" unique="1"><content type="integer" default="0" /></parameter>
<parameter name="type"><content type="string" default="tcp" /></parameter>
<parameter name="addr_fam"><content type="string" default="ipv4" /></parameter>
<parameter name="svcid"><content type="integer" default="4420" /></parameter>
<parameter name="addr" required="1"><content type="string" /></parameter>
<parameter name="nqns" required="1"><content type="string" /></parameter>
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
