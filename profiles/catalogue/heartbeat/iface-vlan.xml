<resource-agent name="iface-vlan">
<parameters>
<parameter name="vlan_interface" required="1"><content type="string" /></parameter>
<parameter name="vlan_id" required="1"><content type="integer" /></parameter>
<parameter name="vlan_name" unique="1"><content type="string" default="." /></parameter>
<parameter name="vlan_reorder_hdr"><content type="boolean" default="1" /></parameter>
<parameter name="vlan_gvrp"><content type="boolean" default="0" /></parameter>
<parameter name="vlan_mvrp"><content type="boolean" default="0" /></parameter>
<parameter name="vlan_loose_binding"><content type="boolean" default="0" /></parameter>
</parameters>
<actions>
<action name="start" timeout="30s" />
<action name="stop" timeout="20s" />
<action name="status" timeout="20s" interval="10s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="meta-data" timeout="5s" />
<action name="validate-all" timeout="20s" />
</actions>
</resource-agent>
