<resource-agent name="Raid1">
<parameters>
<parameter name="raidconf" required="1"><content type="string" /></parameter>
<parameter name="raiddev" required="1"><content type="string" /></parameter>
<parameter name="homehost"><content type="string" /></parameter>
<parameter name="force_stop"><content type="boolean" default="true" /></parameter>
<parameter name="udev"><content type="boolean" default="true" /></parameter>
<parameter name="force_clones"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
