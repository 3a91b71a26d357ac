<resource-agent name="IPaddr2">
<parameters>
<parameter name="ip" required="1" unique="1"><content type="string" /></parameter>
<parameter name="nic"><content type="string" /></parameter>
<parameter name="cidr_netmask"><content type="string" /></parameter>
<parameter name="broadcast"><content type="string" /></parameter>
<parameter name="iflabel"><content type="string" /></parameter>
<parameter name="lvs_support"><content type="boolean" default="false" /></parameter>
<parameter name="lvs_ipv6_addrlabel"><content type="boolean" default="false" /></parameter>
<parameter name="lvs_ipv6_addrlabel_value"><content type="integer" default="99" /></parameter>
<parameter name="mac"><content type="string" /></parameter>
<parameter name="clusterip_hash"><content type="string" default="sourceip-sourceport" /></parameter>
<parameter name="unique_clone_address"><content type="boolean" default="false" /></parameter>
<parameter name="arp_interval"><deprecated /><content type="integer" default="200" /></parameter>
<parameter name="arp_count"><content type="integer" default="5" /></parameter>
<parameter name="arp_count_refresh"><content type="integer" default="0" /></parameter>
<parameter name="arp_bg"><content type="string" /></parameter>
<parameter name="arp_sender"><content type="string" /></parameter>
<parameter name="send_arp_opts"><content type="string" /></parameter>
<parameter name="flush_routes"><content type="boolean" default="false" /></parameter>
<parameter name="run_arping"><content type="string" default="false" /></parameter>
<parameter name="nodad"><content type="string" default="false" /></parameter>
<parameter name="noprefixroute"><content type="string" default="false" /></parameter>
<parameter name="preferred_lft"><content type="string" default="forever" /></parameter>
<parameter name="network_namespace"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
