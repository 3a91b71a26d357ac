<resource-agent name="HealthSMART">
<parameters>
<parameter name="state" unique-group="state"><content type="string" default="/var/run/HealthSMART-@instance@.state" /></parameter>
<parameter name="drives" reloadable="1"><content type="string" default="/dev/sda" /></parameter>
<parameter name="devices" reloadable="1"><content type="string" /></parameter>
<parameter name="temp_lower_limit" reloadable="1"><content type="string" default="0" /></parameter>
<parameter name="temp_upper_limit" reloadable="1"><content type="string" default="60" /></parameter>
<parameter name="temp_warning" reloadable="1"><content type="string" default="5" /></parameter>
<parameter name="smartctl" reloadable="1"><content type="string" default="/usr/sbin/smartctl" /></parameter>
<parameter name="dampen" reloadable="1"><content type="integer" default="5s" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
<action name="reload-agent" timeout="20s" />
</actions>
</resource-agent>
