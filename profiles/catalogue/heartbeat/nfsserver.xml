<resource-agent name="nfsserver">
<parameters>
<parameter name="nfs_init_script"><content type="string" default="auto detected" /></parameter>
<parameter name="nfsv4_only"><content type="boolean" default="false" /></parameter>
<parameter name="nfs_no_notify"><content type="boolean" default="false" /></parameter>
<parameter name="nfs_notify_foreground"><content type="boolean" default="false" /></parameter>
<parameter name="nfs_smnotify_retry_time"><content type="integer" /></parameter>
<parameter name="nfs_server_scope"><content type="string" /></parameter>
<parameter name="nfs_ip"><content type="string" /></parameter>
<parameter name="nfs_shared_infodir"><content type="string" /></parameter>
<parameter name="rpcpipefs_dir"><content type="string" default="/var/lib/nfs/rpc_pipefs" /></parameter>
</parameters>
<actions>
<action name="start" timeout="40s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
