<stackable version="1" agents="ocf:heartbeat:mpathpersist ocf:heartbeat:sg_persist">
  <parameter name="devs" type="device" list="space" lenient="true"/>

  <identity kind="disk-reservation" of="devs" scope="node"/>
  <provides kind="storage" role="promoted"/>
</stackable>
