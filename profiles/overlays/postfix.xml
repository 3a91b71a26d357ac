<stackable version="1" agents="ocf:heartbeat:postfix">
  <parameter name="config_dir" type="path" default="/etc/postfix"/>

  <identity kind="postfix" of="config_dir" scope="node"/>
  <needs kind="path" of="config_dir" verb="reads its configuration from"/>
</stackable>
