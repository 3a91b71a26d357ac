<resource-agent name="sybaseASE">
<parameters>
<parameter name="sybase_home"><content type="string" default="detect" /></parameter>
<parameter name="sybase_ase"><content type="string" default="detect" /></parameter>
<parameter name="sybase_ocs"><content type="string" default="detect" /></parameter>
<parameter name="server_name" required="1" unique="1"><content type="string" /></parameter>
<parameter name="interfaces_file"><content type="string" default="detect/interfaces" /></parameter>
<parameter name="sybase_user"><content type="string" default="sybase" /></parameter>
<parameter name="db_user" required="1"><content type="string" /></parameter>
<parameter name="db_passwd"><content type="string" /></parameter>
<parameter name="logfile"><content type="string" default="detect" /></parameter>
</parameters>
<actions>
<action name="start" timeout="300s" />
<action name="stop" timeout="300s" />
<action name="status" timeout="100s" interval="30s" />
<action name="monitor" timeout="100s" interval="30s" />
<action name="status" timeout="100s" interval="120s" depth="10" />
<action name="monitor" timeout="100s" interval="120s" depth="10" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
