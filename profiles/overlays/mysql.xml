<stackable version="1" agents="ocf:heartbeat:mysql ocf:heartbeat:mariadb">
  <parameter name="datadir" type="path"/>
  <parameter name="pid" type="path"/>
  <parameter name="socket" type="path"/>
  <parameter name="config" type="path"/>
  <parameter name="log" type="path"/>
  <parameter name="binary" type="path" lenient="true"/>

  <identity kind="data-directory" of="datadir" scope="node"/>
  <identity kind="pid-file" of="pid" scope="node"/>
  <identity kind="socket" of="socket" scope="node"/>
  <needs kind="path" of="datadir" data="true" private="true" verb="keeps its data in"/>
  <needs kind="path" of="config" verb="reads"/>
  <needs kind="path" of="log" verb="logs to"/>
  <needs kind="path" of="binary" verb="runs"/>
</stackable>
