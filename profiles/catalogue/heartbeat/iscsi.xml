<resource-agent name="iscsi">
<parameters>
<parameter name="portal" required="1"><content type="string" /></parameter>
<parameter name="target" required="1" unique="1"><content type="string" /></parameter>
<parameter name="discovery_type"><content type="string" default="sendtargets" /></parameter>
<parameter name="iscsiadm"><content type="string" default="iscsiadm" /></parameter>
<parameter name="udev"><content type="string" default="yes" /></parameter>
<parameter name="try_recovery"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="30s" />
<action name="monitor" timeout="30s" interval="120s" />
<action name="validate-all" timeout="5s" />
<action name="methods" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
