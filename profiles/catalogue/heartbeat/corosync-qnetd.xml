<resource-agent name="corosync-qnetd">
<parameters>
<parameter name="binary"><content type="string" default="/usr/bin/corosync-qnetd" /></parameter>
<parameter name="qnetd_opts"><content type="string" /></parameter>
<parameter name="qnetd_tool_binary"><content type="string" default="/usr/bin/corosync-qnetd-tool" /></parameter>
<parameter name="ip"><content type="string" /></parameter>
<parameter name="port"><content type="string" /></parameter>
<parameter name="nss_db_dir"><content type="string" /></parameter>
<parameter name="pid"><content type="string" default="/var/run/corosync-qnetd/corosync-qnetd-@instance@.pid" /></parameter>
<parameter name="ipc_sock"><content type="string" default="/var/run/corosync-qnetd/corosync-qnetd-@instance@.sock" /></parameter>
<parameter name="user"><content type="string" default="coroqnetd" /></parameter>
<parameter name="group"><content type="string" default="coroqnetd" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="20s" />
</actions>
</resource-agent>
