<resource-agent name="smb-share">
<parameters>
<parameter name="share" required="1" unique="1"><content type="string" /></parameter>
<parameter name="path" unique="1"><content type="string" /></parameter>
<parameter name="hosts_allow"><content type="string" /></parameter>
<parameter name="browseable"><content type="string" /></parameter>
<parameter name="writeable"><content type="string" /></parameter>
<parameter name="read_only"><content type="string" /></parameter>
<parameter name="guest_ok"><content type="string" /></parameter>
<parameter name="directory_mask"><content type="string" /></parameter>
<parameter name="create_mask"><content type="string" /></parameter>
<parameter name="printable"><content type="string" /></parameter>
<parameter name="valid_users"><content type="string" /></parameter>
<parameter name="force_user"><content type="string" /></parameter>
<parameter name="force_group"><content type="string" /></parameter>
<parameter name="extraopt"><content type="string" /></parameter>
<parameter name="extraopt_list"><content type="string" /></parameter>
<parameter name="outfile" required="1" unique="1"><content type="string" /></parameter>
<parameter name="confd"><content type="string" default="/etc/samba/conf.d" /></parameter>
<parameter name="includesfile"><content type="string" default="/etc/samba/conf.d/pacemaker-includes.conf" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
