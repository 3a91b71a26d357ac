<resource-agent name="crypt">
<parameters>
<parameter name="encrypted_dev" required="1" unique="1"><content type="string" /></parameter>
<parameter name="crypt_dev" required="1" unique="1"><content type="string" /></parameter>
<parameter name="key_file" required="1"><content type="string" /></parameter>
<parameter name="crypt_type" required="1"><content type="string" /></parameter>
<parameter name="force_stop"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="10s" />
</actions>
</resource-agent>
