<stackable version="1" agents="ocf:heartbeat:crypt">
  <parameter name="crypt_dev"/>
  <parameter name="encrypted_dev" type="device"/>
  <parameter name="use_clevis" type="boolean"/>
  <parameter name="key_file" type="path" lenient="true"/>
  <value name="mapping-name" from="crypt_dev" match="([^/]+)$"/>
  <value name="mapping" text="/dev/mapper/${mapping-name}" type="device"/>

  <identity kind="crypt-mapping" of="mapping-name" scope="node"/>
  <identity kind="block-device" of="encrypted_dev" scope="cluster"/>
  <provides kind="path" of="mapping" verb="reopened"/>
  <needs kind="path" of="encrypted_dev" verb="decrypts"/>
  <needs kind="path" of="key_file" verb="reads its key from" unless="use_clevis"/>
  <!-- The agent supports clones, for a cluster file system on top: it turns off LUKS locking for them. -->
</stackable>
