<resource-agent name="MailTo">
<parameters>
<parameter name="email" required="1"><content type="string" /></parameter>
<parameter name="subject"><content type="string" default="Resource Group" /></parameter>
</parameters>
<actions>
<action name="start" timeout="10s" />
<action name="stop" timeout="10s" />
<action name="status" timeout="10s" interval="10s" />
<action name="monitor" timeout="10s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
</actions>
</resource-agent>
