<resource-agent name="conntrackd">
<parameters>
<parameter name="binary"><content type="string" default="conntrackd" /></parameter>
<parameter name="config"><content type="string" default="/etc/conntrackd/conntrackd.conf" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="promote" timeout="30s" />
<action name="demote" timeout="30s" />
<action name="notify" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="monitor" timeout="20s" interval="20s" role="Unpromoted" />
<action name="monitor" timeout="20s" interval="10s" role="Promoted" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
