<resource-agent name="jira">
<parameters>
<parameter name="statusurl"><content type="string" default="http://localhost:8080/status" /></parameter>
<parameter name="java_home"><content type="string" default="/usr/lib/jvm/jre" /></parameter>
<parameter name="jira_installation" required="1"><content type="string" /></parameter>
<parameter name="jira_user"><content type="string" default="jira" /></parameter>
</parameters>
<actions>
<action name="start" timeout="300s" />
<action name="stop" timeout="300s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
