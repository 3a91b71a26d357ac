<resource-agent name="Filesystem">
<parameters>
<parameter name="device" required="1"><content type="string" /></parameter>
<parameter name="directory" required="1"><content type="string" /></parameter>
<parameter name="fstype" required="1"><content type="string" /></parameter>
<parameter name="options"><content type="string" /></parameter>
<parameter name="statusfile_prefix"><content type="string" default=".Filesystem_status/" /></parameter>
<parameter name="run_fsck"><content type="string" default="auto" /></parameter>
<parameter name="fast_stop"><content type="boolean" default="no" /></parameter>
<parameter name="force_clones"><content type="boolean" default="false" /></parameter>
<parameter name="force_unmount"><content type="boolean" default="true" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="60s" />
<action name="monitor" timeout="40s" interval="20s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
