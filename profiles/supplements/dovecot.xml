<stackable version="1" agents="ocf:heartbeat:dovecot">
  <parameter name="config_file" type="path" lenient="true"/>
  <parameter name="pid_file" type="path" lenient="true"/>

  <identity kind="pid-file" of="pid_file" scope="node"/>
  <needs kind="path" of="config_file" verb="reads"/>
</stackable>
