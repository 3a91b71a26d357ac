<stackable version="1" agents="ocf:heartbeat:MailTo">
  <identity kind="mailto" of="ocf:instance" scope="node"/>
</stackable>
