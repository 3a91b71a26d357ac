<resource-agent name="iSCSITarget">
<parameters>
<parameter name="implementation"><content type="string" /></parameter>
<parameter name="iqn" required="1" unique="1"><content type="string" /></parameter>
<parameter name="tid" unique="1"><content type="integer" /></parameter>
<parameter name="portals"><content type="string" default="0.0.0.0:3260" /></parameter>
<parameter name="iser_portals"><content type="string" /></parameter>
<parameter name="allowed_initiators"><content type="string" /></parameter>
<parameter name="incoming_username" unique="1"><content type="string" /></parameter>
<parameter name="incoming_password"><content type="string" /></parameter>
<parameter name="additional_parameters"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
