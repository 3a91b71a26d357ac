<stackable version="1" agents="ocf:heartbeat:vsftpd ocf:heartbeat:proftpd ocf:heartbeat:Pure-FTPd">
  <parameter name="conffile" type="path" lenient="true"/>
  <parameter name="pidfile" type="path" lenient="true"/>

  <identity kind="pid-file" of="pidfile" scope="node"/>
  <needs kind="path" of="conffile" verb="reads"/>
</stackable>
