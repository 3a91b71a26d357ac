<resource-agent name="SphinxSearchDaemon">
<parameters>
<parameter name="config" unique="1"><content type="string" default="/etc/sphinx/sphinx.conf" /></parameter>
<parameter name="searchd"><content type="string" default="/usr/local/bin/searchd" /></parameter>
<parameter name="search"><content type="string" default="/usr/local/bin/search" /></parameter>
<parameter name="testQuery"><content type="string" default="Heartbeat_Monitor_Query_Match_string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
