<resource-agent name="anything">
<parameters>
<parameter name="binfile" required="1"><content type="string" /></parameter>
<parameter name="cmdline_options"><content type="string" /></parameter>
<parameter name="workdir"><content type="string" /></parameter>
<parameter name="pidfile"><content type="string" default="/var/run/anything_@instance@.pid" /></parameter>
<parameter name="logfile"><content type="string" default="/dev/null" /></parameter>
<parameter name="errlogfile"><content type="string" /></parameter>
<parameter name="user"><content type="string" default="root" /></parameter>
<parameter name="monitor_hook"><content type="string" /></parameter>
<parameter name="stop_timeout"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
