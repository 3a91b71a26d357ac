<resource-agent name="iSCSILogicalUnit">
<parameters>
<parameter name="implementation"><content type="string" /></parameter>
<parameter name="target_iqn" required="1"><content type="string" /></parameter>
<parameter name="lun" required="1"><content type="integer" /></parameter>
<parameter name="path" required="1"><content type="string" /></parameter>
<parameter name="scsi_id" unique="1"><content type="string" default="@instance@" /></parameter>
<parameter name="scsi_sn" unique="1"><content type="string" default="28a6787c" /></parameter>
<parameter name="emulate_tpu"><content type="integer" /></parameter>
<parameter name="emulate_3pc"><content type="integer" /></parameter>
<parameter name="emulate_caw"><content type="integer" /></parameter>
<parameter name="vendor_id"><content type="string" /></parameter>
<parameter name="product_id"><content type="string" /></parameter>
<parameter name="tgt_bstype"><content type="string" /></parameter>
<parameter name="tgt_bsoflags"><content type="string" /></parameter>
<parameter name="tgt_bsopts"><content type="string" /></parameter>
<parameter name="tgt_device_type"><content type="string" /></parameter>
<parameter name="additional_parameters"><content type="string" /></parameter>
<parameter name="allowed_initiators"><content type="string" /></parameter>
<parameter name="lio_iblock"><content type="integer" default="0" /></parameter>
<parameter name="liot_bstype"><content type="string" default="block" /></parameter>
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
