<stackable version="1" agents="ocf:heartbeat:Raid1">
  <parameter name="raidconf" type="path"/>
  <parameter name="raiddev" list="space"/>
  <parameter name="force_clones"/>
  <value name="arrays" from="raiddev" type="device"/>
  <value name="all-arrays" from="raiddev" in="auto"/>

  <identity kind="md-array" of="arrays" scope="cluster"/>
  <identity kind="md-configuration" of="raidconf" scope="cluster" if="all-arrays"/>
  <excludes kind="md-configuration" of="raidconf" shared="true"/>
  <provides kind="path" of="arrays" verb="reassembled"/>
  <needs kind="path" of="raidconf" verb="reads"/>

  <cloning is="refused" unless="force_clones">an md array assembled on two nodes is corrupted</cloning>
</stackable>
