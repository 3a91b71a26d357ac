<stackable version="1" agents="ocf:heartbeat:IPsrcaddr">
  <parameter name="ipaddress" type="address"/>
  <parameter name="destination" type="host"/>
  <parameter name="table"/>
  <value name="main-table" from="table" in="main 254"/>
  <value name="named-table" from="table" unless="main-table"/>

  <identity kind="preferred-source" of="destination" and-maybe="named-table" scope="node"/>
  <needs kind="address" of="ipaddress" verb="prefers the source address"/>

  <cloning is="unsafe">its address exists on one node</cloning>
</stackable>
