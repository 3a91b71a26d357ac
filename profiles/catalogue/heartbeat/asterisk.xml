<resource-agent name="asterisk">
<parameters>
<parameter name="binary"><content type="string" default="asterisk" /></parameter>
<parameter name="canary_binary"><content type="string" default="astcanary" /></parameter>
<parameter name="config"><content type="string" default="/etc/asterisk/asterisk.conf" /></parameter>
<parameter name="user"><content type="string" default="asterisk" /></parameter>
<parameter name="group"><content type="string" default="asterisk" /></parameter>
<parameter name="additional_parameters"><content type="string" default="-g -vvv" /></parameter>
<parameter name="realtime"><content type="boolean" default="false" /></parameter>
<parameter name="maxfiles"><content type="integer" default="8192" /></parameter>
<parameter name="monitor_sipuri"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" />
<action name="monitor" timeout="30s" interval="20s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
