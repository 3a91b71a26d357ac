<resource-agent name="rsyncd">
<parameters>
<parameter name="binpath"><content type="string" default="rsync" /></parameter>
<parameter name="conffile"><content type="string" default="/etc/rsyncd.conf" /></parameter>
<parameter name="bwlimit"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
