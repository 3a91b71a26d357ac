<resource-agent name="exportfs">
<parameters>
<parameter name="clientspec" required="1"><content type="string" /></parameter>
<parameter name="options"><content type="string" /></parameter>
<parameter name="directory" required="1"><content type="string" /></parameter>
<parameter name="fsid" required="1"><content type="string" /></parameter>
<parameter name="unlock_on_stop"><content type="boolean" default="1" /></parameter>
<parameter name="wait_for_leasetime_on_stop"><content type="boolean" default="0" /></parameter>
<parameter name="rmtab_backup"><content type="string" default=".rmtab" /></parameter>
</parameters>
<actions>
<action name="start" timeout="40s" />
<action name="stop" timeout="120s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
