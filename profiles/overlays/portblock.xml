<stackable version="1" agents="ocf:heartbeat:portblock">
  <parameter name="protocol" choices="tcp udp"/>
  <parameter name="portno"/>
  <parameter name="ip" type="network" lenient="true"/>
  <parameter name="direction"/>
  <parameter name="action" choices="block unblock"/>
  <parameter name="tickle_dir" type="path"/>
  <value name="unblocks" from="action" in="unblock"/>

  <identity kind="port-rule" of="protocol portno action" and-maybe="ip direction" scope="node"/>
  <!-- The block and unblock halves of a pair edit the same firewall rule. -->
  <excludes kind="port-pair" of="protocol portno ip"/>
  <needs kind="path" of="tickle_dir" verb="records connections in" if="unblocks"/>
  <!-- One half of a pair starts before the address, and the other after the server. -->
  <stage is="none"/>
</stackable>
