<stackable version="1" agents="ocf:heartbeat:iscsi">
  <parameter name="portal"/>
  <parameter name="target" type="name"/>
  <value name="host" from="portal" match="^\[([^]]+)]" type="host"/>
  <value name="host" from="portal" match="^([^:]+)(:[0-9]+)?$" type="host"/>
  <value name="port" from="portal" match="^[^:]+:([0-9]+)$" type="port"/>
  <value name="port" from="portal" match="]:([0-9]+)$" type="port"/>
  <value name="port" text="3260"/>
  <value name="disks" text="/dev/disk/by-path/iscsi-${target}" type="path"/>

  <identity kind="iscsi-session" of="target" and-maybe="host port" scope="node"/>
  <provides kind="path" of="disks" verb="logged in again"/>
  <needs kind="iscsi-target" of="target" node="any" verb="logs in to"/>
</stackable>
