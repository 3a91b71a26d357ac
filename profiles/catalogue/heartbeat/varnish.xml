<resource-agent name="varnish">
<parameters>
<parameter name="config" required="1" unique="1"><content type="string" /></parameter>
<parameter name="name" unique="1"><content type="string" default="@instance@" /></parameter>
<parameter name="pid" unique="1"><content type="string" default="/var/run/varnishd_@instance@.pid" /></parameter>
<parameter name="listen_address" unique="1"><content type="string" default="0.0.0.0:80" /></parameter>
<parameter name="mgmt_address" required="1" unique="1"><content type="string" /></parameter>
<parameter name="ttl"><content type="integer" default="600" /></parameter>
<parameter name="varnish_user"><content type="string" default="varnish" /></parameter>
<parameter name="varnish_group"><content type="string" default="varnish" /></parameter>
<parameter name="backend_type"><content type="string" default="malloc" /></parameter>
<parameter name="backend_size"><content type="string" default="1G" /></parameter>
<parameter name="backend_file" unique="1"><content type="string" default="/var/lib/varnish/@instance@.bin" /></parameter>
<parameter name="threads_pools"><content type="string" default="2" /></parameter>
<parameter name="thread_pool_min"><content type="string" default="100" /></parameter>
<parameter name="thread_pool_max"><content type="string" default="3000" /></parameter>
<parameter name="thread_pool_timeout"><content type="string" default="120" /></parameter>
<parameter name="client_binary"><content type="string" default="varnishadm" /></parameter>
<parameter name="maxfiles"><content type="string" default="131072" /></parameter>
<parameter name="max_locked_memory"><content type="string" default="82000" /></parameter>
<parameter name="secret"><content type="string" default="/etc/varnish/secret" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="status" timeout="20s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
