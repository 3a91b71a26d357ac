<resource-agent name="mpathpersist">
<parameters>
<parameter name="binary"><content type="string" default="mpathpersist" /></parameter>
<parameter name="devs" required="1"><content type="string" /></parameter>
<parameter name="required_devs_no"><content type="string" default="1" /></parameter>
<parameter name="reservation_type"><content type="string" default="1" /></parameter>
<parameter name="master_score_base"><content type="string" default="0" /></parameter>
<parameter name="master_score_dev_factor"><content type="string" default="100" /></parameter>
<parameter name="master_score_delay"><content type="string" default="30" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="promote" timeout="30s" />
<action name="demote" timeout="30s" />
<action name="notify" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="monitor" timeout="20s" interval="29s" role="Unpromoted" />
<action name="monitor" timeout="20s" interval="60s" role="Promoted" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="30s" />
</actions>
</resource-agent>
