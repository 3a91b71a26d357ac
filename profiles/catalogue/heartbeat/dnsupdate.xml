<resource-agent name="dnsupdate">
<parameters>
<parameter name="hostname" required="1" unique="1"><content type="string" /></parameter>
<parameter name="type"><content type="string" default="A" /></parameter>
<parameter name="ip"><content type="string" /></parameter>
<parameter name="cname"><content type="string" /></parameter>
<parameter name="ttl"><content type="integer" default="300" /></parameter>
<parameter name="keyfile"><content type="string" /></parameter>
<parameter name="server"><content type="string" /></parameter>
<parameter name="serverport"><content type="integer" default="53" /></parameter>
<parameter name="nsupdate_opts"><content type="string" /></parameter>
<parameter name="unregister_on_stop"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="status" timeout="30s" interval="10s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
