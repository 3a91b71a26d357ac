<resource-agent name="oracle">
<parameters>
<parameter name="sid" required="1" unique="1"><content type="string" /></parameter>
<parameter name="home"><content type="string" /></parameter>
<parameter name="user"><content type="string" /></parameter>
<parameter name="monuser"><content type="string" default="OCFMON" /></parameter>
<parameter name="monpassword"><content type="string" default="OCFMON" /></parameter>
<parameter name="monprofile"><content type="string" default="OCFMONPROFILE" /></parameter>
<parameter name="ipcrm"><content type="string" default="instance" /></parameter>
<parameter name="clear_backupmode"><content type="boolean" default="false" /></parameter>
<parameter name="shutdown_method"><content type="string" default="checkpoint/abort" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="5s" />
<action name="monitor" timeout="30s" interval="120s" />
<action name="validate-all" timeout="5s" />
<action name="methods" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
