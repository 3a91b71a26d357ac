<stackable version="1" agents="ocf:heartbeat:LVM">
  <parameter name="volgrpname"/>
  <parameter name="exclusive"/>
  <value name="group" from="volgrpname" match="([^/]+)/*$"/>
  <value name="volumes" text="/dev/${group}" type="path"/>

  <identity kind="volume-group" of="group" scope="cluster"/>
  <provides kind="path" of="volumes" verb="reactivated"/>
  <needs kind="clvmd" soft="true" verb="usually needs the cluster LVM daemon"/>

  <cloning is="refused" if="exclusive">an exclusive volume group can be active on one node only</cloning>
</stackable>
