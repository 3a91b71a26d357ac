<stackable version="1" agents="ocf:heartbeat:rsyncd">
  <parameter name="conffile" type="path" lenient="true"/>

  <identity kind="rsync-daemon" of="conffile" scope="node"/>
  <needs kind="path" of="conffile" verb="reads"/>
</stackable>
