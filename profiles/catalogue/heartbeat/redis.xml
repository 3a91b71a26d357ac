<resource-agent name="redis">
<parameters>
<parameter name="bin"><content type="string" default="/usr/bin/redis-server" /></parameter>
<parameter name="client_bin"><content type="string" default="/usr/bin/redis-cli" /></parameter>
<parameter name="config" unique="1"><content type="string" default="/etc/redis/redis.conf" /></parameter>
<parameter name="user"><content type="string" default="redis" /></parameter>
<parameter name="rundir" unique="1"><content type="string" default="/var/run/redis" /></parameter>
<parameter name="pidfile_name"><content type="string" default="redis-server.pid" /></parameter>
<parameter name="socket_name"><content type="string" default="redis.sock" /></parameter>
<parameter name="port"><content type="string" default="6379" /></parameter>
<parameter name="tunnel_host"><content type="string" default="127.0.0.1" /></parameter>
<parameter name="tunnel_port_map"><content type="string" /></parameter>
<parameter name="wait_last_known_master"><content type="boolean" default="false" /></parameter>
</parameters>
<actions>
<action name="start" timeout="120s" />
<action name="stop" timeout="120s" />
<action name="status" timeout="60s" />
<action name="monitor" timeout="60s" interval="45s" />
<action name="monitor" timeout="60s" interval="20s" role="Promoted" />
<action name="monitor" timeout="60s" interval="60s" role="Unpromoted" />
<action name="promote" timeout="120s" />
<action name="demote" timeout="120s" />
<action name="notify" timeout="90s" />
<action name="validate-all" timeout="5s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
