<resource-agent name="SAPDatabase">
<parameters>
<parameter name="SID" required="1" unique="1"><content type="string" /></parameter>
<parameter name="DIR_EXECUTABLE"><content type="string" default="/usr/sap/hostctrl/exe" /></parameter>
<parameter name="DBTYPE" required="1"><content type="string" /></parameter>
<parameter name="DBINSTANCE" unique="1"><content type="string" /></parameter>
<parameter name="DBOSUSER" unique="1"><content type="string" /></parameter>
<parameter name="NETSERVICENAME"><deprecated /><content type="string" /></parameter>
<parameter name="DBJ2EE_ONLY"><deprecated /><content type="boolean" /></parameter>
<parameter name="JAVA_HOME"><deprecated /><content type="string" /></parameter>
<parameter name="STRICT_MONITORING"><content type="boolean" default="false" /></parameter>
<parameter name="AUTOMATIC_RECOVER"><content type="boolean" default="false" /></parameter>
<parameter name="MONITOR_SERVICES"><content type="string" /></parameter>
<parameter name="DIR_BOOTSTRAP"><deprecated /><content type="string" /></parameter>
<parameter name="DIR_SECSTORE"><deprecated /><content type="string" /></parameter>
<parameter name="DB_JARS"><deprecated /><content type="string" /></parameter>
<parameter name="PRE_START_USEREXIT"><content type="string" /></parameter>
<parameter name="POST_START_USEREXIT"><content type="string" /></parameter>
<parameter name="PRE_STOP_USEREXIT"><content type="string" /></parameter>
<parameter name="POST_STOP_USEREXIT"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="1800s" />
<action name="stop" timeout="1800s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="60s" interval="120s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
<action name="methods" timeout="5s" />
</actions>
</resource-agent>
