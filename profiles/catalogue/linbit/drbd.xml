<resource-agent name="drbd">
<parameters>
<parameter name="drbd_resource" required="1" unique="1"><content type="string" /></parameter>
<parameter name="drbdconf"><content type="string" default="/etc/drbd.conf" /></parameter>
<parameter name="adjust_master_score"><content type="string" default="0 10 1000 10000" /></parameter>
<parameter name="stop_outdates_secondary"><content type="boolean" default="false" /></parameter>
<parameter name="ignore_missing_notifications"><content type="boolean" default="false" /></parameter>
<parameter name="wfc_timeout"><content type="integer" default="5" /></parameter>
<parameter name="remove_master_score_if_peer_primary"><content type="string" default="false" /></parameter>
<parameter name="fail_promote_early_if_peer_primary"><content type="boolean" default="false" /></parameter>
<parameter name="unfence_if_all_uptodate"><content type="boolean" default="false" /></parameter>
<parameter name="unfence_extra_args"><content type="boolean" default="--quiet --flock-required --flock-timeout 0 --unfence-only-if-owner-match" /></parameter>
<parameter name="require_drbd_module_version_ge"><content type="string" default="8.0.0" /></parameter>
<parameter name="require_drbd_module_version_lt"><content type="string" default="10.0.0" /></parameter>
<parameter name="connect_only_after_promote"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="240" />
<action name="reload" timeout="30" />
<action name="promote" timeout="90" />
<action name="demote" timeout="90" />
<action name="notify" timeout="90" />
<action name="stop" timeout="100" />
<action name="monitor" timeout="20" interval="20" role="Slave" />
<action name="monitor" timeout="20" interval="10" role="Master" />
<action name="meta-data" timeout="5" />
<action name="validate-all" />
</actions>
</resource-agent>
