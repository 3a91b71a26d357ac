<resource-agent name="kamailio">
<parameters>
<parameter name="binary"><content type="string" default="/usr/sbin/kamailio" /></parameter>
<parameter name="conffile"><content type="string" default="/etc/kamailio/kamailio.cfg" /></parameter>
<parameter name="pidfile"><content type="string" default="/var/run/kamailio_@instance@/kamailio.pid" /></parameter>
<parameter name="monitoring_ip"><content type="string" default="127.0.0.1" /></parameter>
<parameter name="listen_address" required="1"><content type="string" /></parameter>
<parameter name="port"><content type="string" default="5060" /></parameter>
<parameter name="extra_options"><content type="string" /></parameter>
<parameter name="proto"><content type="string" default="udptcp" /></parameter>
<parameter name="sipsak"><content type="string" default="/usr/bin/sipsak" /></parameter>
<parameter name="kamctl"><content type="string" default="/usr/bin/kamctl" /></parameter>
<parameter name="kamctlrc"><content type="string" default="/etc/kamailio/kamctlrc" /></parameter>
<parameter name="kamuser"><content type="string" /></parameter>
<parameter name="kamgroup"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="60s" />
<action name="stop" timeout="30s" />
<action name="status" timeout="30s" interval="10s" />
<action name="monitor" timeout="30s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="5s" />
<action name="notify" timeout="5s" />
</actions>
</resource-agent>
