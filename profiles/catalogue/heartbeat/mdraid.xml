<resource-agent name="mdraid">
<parameters>
<parameter name="mdadm_conf" required="1"><content type="string" /></parameter>
<parameter name="md_dev" required="1"><content type="string" /></parameter>
<parameter name="force_stop"><content type="boolean" default="false" /></parameter>
<parameter name="wait_for_udev"><content type="boolean" default="true" /></parameter>
<parameter name="force_clones"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
