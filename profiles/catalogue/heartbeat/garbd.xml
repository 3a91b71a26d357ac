<resource-agent name="garbd">
<parameters>
<parameter name="binary"><content type="string" default="/usr/sbin/garbd" /></parameter>
<parameter name="user"><content type="string" default="mysql" /></parameter>
<parameter name="group"><content type="string" default="mysql" /></parameter>
<parameter name="log"><content type="string" default="/var/log/garbd.log" /></parameter>
<parameter name="pid"><content type="string" default="/var/run/garbd.pid" /></parameter>
<parameter name="options"><content type="string" /></parameter>
<parameter name="wsrep_cluster_address" required="1"><content type="string" /></parameter>
<parameter name="wsrep_cluster_name" required="1"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="20s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
