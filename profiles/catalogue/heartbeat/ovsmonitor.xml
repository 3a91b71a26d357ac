<resource-agent name="ovsmonitor">
<parameters>
<parameter name="bond" required="1" unique="1"><content type="string" /></parameter>
<parameter name="bridge" required="1" unique="1"><content type="string" /></parameter>
<parameter name="name" unique="1"><content type="string" /></parameter>
<parameter name="multiplier"><content type="integer" default="1" /></parameter>
<parameter name="repeat_count"><content type="integer" default="5" /></parameter>
<parameter name="repeat_interval"><content type="integer" default="10" /></parameter>
<parameter name="pktcnt_timeout"><content type="integer" default="5" /></parameter>
<parameter name="link_status_only"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="60s" interval="10s" />
<action name="monitor" timeout="60s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
