<resource-agent name="SysInfo">
<parameters>
<parameter name="pidfile" unique-group="pidfile"><content type="string" default="/var/run/SysInfo-@instance@" /></parameter>
<parameter name="delay"><content type="string" default="0s" /></parameter>
<parameter name="disks" reloadable="1"><content type="string" /></parameter>
<parameter name="disk_unit" reloadable="1"><content type="select" default="G"><option value="B" /><option value="b" /><option value="K" /><option value="k" /><option value="M" /><option value="m" /><option value="G" /><option value="g" /><option value="T" /><option value="t" /><option value="P" /><option value="p" /></content></parameter>
<parameter name="min_disk_free" reloadable="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="reload-agent" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
