<resource-agent name="scsi2reservation">
<parameters>
<parameter name="scsi_reserve"><content type="string" default="/usr/sbin/scsi_reserve" /></parameter>
<parameter name="sharedisk"><content type="string" default="/dev/sdb" /></parameter>
<parameter name="start_loop"><content type="string" default="10" /></parameter>
</parameters>
<actions>
<action name="start" timeout="300s" />
<action name="stop" timeout="100s" />
<action name="monitor" timeout="20s" interval="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
