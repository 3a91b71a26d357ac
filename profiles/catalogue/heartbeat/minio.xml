<resource-agent name="minio">
<parameters>
<parameter name="binary"><content type="string" default="/opt/minio/minio-server" /></parameter>
<parameter name="confdir"><content type="string" default="/etc/minio" /></parameter>
<parameter name="pidfile"><content type="string" default="/var/run/minio.pid" /></parameter>
<parameter name="address"><content type="string" default=":9000" /></parameter>
<parameter name="volumepaths"><content type="string" default="/home/shared" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="60s" />
<action name="validate-all" timeout="2s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
