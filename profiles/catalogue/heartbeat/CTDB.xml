<resource-agent name="CTDB">
<parameters>
<parameter name="ctdb_recovery_lock" required="1" unique="1"><content type="string" /></parameter>
<parameter name="ctdb_manages_samba"><content type="boolean" default="no" /></parameter>
<parameter name="ctdb_manages_winbind"><content type="boolean" default="no" /></parameter>
<parameter name="ctdb_service_smb"><content type="string" /></parameter>
<parameter name="ctdb_service_nmb"><content type="string" /></parameter>
<parameter name="ctdb_service_winbind"><content type="string" /></parameter>
<parameter name="ctdb_samba_skip_share_check"><content type="boolean" default="yes" /></parameter>
<parameter name="ctdb_monitor_free_memory"><content type="integer" default="100" /></parameter>
<parameter name="ctdb_start_as_disabled"><content type="boolean" default="no" /></parameter>
<parameter name="ctdb_config_dir"><content type="string" default="/etc/ctdb" /></parameter>
<parameter name="ctdb_binary"><content type="string" default="/usr/bin/ctdb" /></parameter>
<parameter name="ctdbd_binary"><content type="string" default="/usr/sbin/ctdbd" /></parameter>
<parameter name="ctdb_socket" unique="1"><content type="string" default="/run/ctdb/ctdbd.socket" /></parameter>
<parameter name="ctdb_dbdir" unique="1"><content type="string" default="/var/run" /></parameter>
<parameter name="ctdb_logfile"><content type="string" default="/var/log/ctdb/log.ctdb" /></parameter>
<parameter name="ctdb_rundir"><content type="string" default="/run/ctdb" /></parameter>
<parameter name="ctdb_timeout" unique="1"><content type="integer" default="10" /></parameter>
<parameter name="ctdb_debuglevel"><content type="integer" default="2" /></parameter>
<parameter name="ctdb_max_open_files"><content type="integer" /></parameter>
<parameter name="smb_conf"><content type="string" default="/etc/samba/smb.conf" /></parameter>
<parameter name="smb_private_dir" unique="1"><deprecated /><content type="string" /></parameter>
<parameter name="smb_passdb_backend"><content type="string" default="tdbsam" /></parameter>
<parameter name="smb_idmap_backend"><content type="string" default="tdb2" /></parameter>
<parameter name="smb_fileid_algorithm"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="90s" />
<action name="stop" timeout="100s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
