<resource-agent name="vmware">
<parameters>
<parameter name="vmxpath" required="1"><content type="string" /></parameter>
<parameter name="vimshbin"><content type="string" default="/usr/bin/vmware-vim-cmd" /></parameter>
</parameters>
<actions>
<action name="start" timeout="600s" />
<action name="stop" timeout="600s" />
<action name="monitor" timeout="30s" interval="300s" />
<action name="meta-data" timeout="5s" />
</actions>
</resource-agent>
