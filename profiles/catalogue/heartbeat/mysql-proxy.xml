<resource-agent name="mysql-proxy">
<parameters>
<parameter name="binary"><content type="string" default="/usr/sbin/mysql-proxy" /></parameter>
<parameter name="client_binary"><content type="string" default="mysql" /></parameter>
<parameter name="defaults_file"><content type="string" /></parameter>
<parameter name="proxy_backend_addresses"><content type="string" default="127.0.0.1:3306" /></parameter>
<parameter name="proxy_read_only_backend_addresses"><content type="string" /></parameter>
<parameter name="proxy_address"><content type="string" default=":4040" /></parameter>
<parameter name="log_level"><content type="string" /></parameter>
<parameter name="keepalive"><content type="string" /></parameter>
<parameter name="plugins"><content type="string" /></parameter>
<parameter name="admin_address"><content type="string" default="127.0.0.1:4041" /></parameter>
<parameter name="admin_username"><content type="string" /></parameter>
<parameter name="admin_password"><content type="string" /></parameter>
<parameter name="admin_lua_script"><content type="string" /></parameter>
<parameter name="test_table"><content type="string" default="mysql.user" /></parameter>
<parameter name="test_user"><content type="string" /></parameter>
<parameter name="test_passwd"><content type="string" /></parameter>
<parameter name="parameters"><content type="string" /></parameter>
<parameter name="pidfile" unique="1"><content type="string" default="/run/resource-agents/mysql-proxy-@instance@.pid" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="30s" />
<action name="reload" timeout="30s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="30s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
