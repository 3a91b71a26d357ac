<resource-agent name="drbd-attr">
<parameters>
<parameter name="dampening_delay"><content type="integer" default="5" /></parameter>
<parameter name="attr_name_prefix"><content type="string" default="drbd-promotion-score" /></parameter>
<parameter name="record_event_details"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
