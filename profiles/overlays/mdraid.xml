<stackable version="1" agents="ocf:heartbeat:mdraid">
  <parameter name="md_dev" type="device"/>
  <parameter name="mdadm_conf" type="path"/>

  <identity kind="md-array" of="md_dev" scope="cluster"/>
  <excludes kind="md-configuration" of="mdadm_conf" shared="true"/>
  <provides kind="path" of="md_dev" verb="reassembled"/>
  <needs kind="path" of="mdadm_conf" verb="reads"/>
  <!-- A clustered array may be cloned, and only the array itself shows whether it is one. -->
</stackable>
