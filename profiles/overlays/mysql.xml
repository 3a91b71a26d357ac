<stackable version="1" agents="ocf:heartbeat:mysql ocf:heartbeat:mariadb">
  <parameter name="datadir" type="path"/>
  <parameter name="pid" type="path"/>
  <parameter name="socket" type="path"/>
  <parameter name="config" type="path"/>
  <parameter name="log" type="path"/>
  <parameter name="binary" type="path" lenient="true"/>
  <parameter name="client_binary"/>

  <identity kind="data-directory" of="datadir" scope="node"/>
  <identity kind="pid-file" of="pid" scope="node"/>
  <identity kind="socket" of="socket" scope="node"/>
  <needs kind="path" of="datadir" data="true" private="true" verb="keeps its data in"/>
  <needs kind="path" of="config" verb="reads"/>
  <needs kind="path" of="log" verb="logs to"/>
  <needs kind="path" of="binary" verb="runs"/>

  <!-- It logs in as root: through the socket, or by root's own option file. -->
  <sync-test one-sided="true" elects="true">
    <run>${client_binary} -S ${socket} -E -e "SELECT @@read_only AS read_only; SHOW SLAVE STATUS"</run>
    <verdict is="in-sync" reason="it is the primary"><line match="^read_only: (0|OFF)$"/></verdict>
    <verdict is="behind" reason="it has failed to apply a write"><line match=" Last_SQL_Errno: [1-9]"/></verdict>
    <verdict is="behind" reason="the primary's log does not continue its own">
      <line match=" Last_IO_Errno: 1236$"/>
    </verdict>
    <verdict is="in-sync" reason="it follows the primary">
      <line match=" Slave_IO_Running: Yes$"/>
      <line match=" Slave_SQL_Running: Yes$"/>
      <line match=" Seconds_Behind_Master: [0-9]$"/>
    </verdict>
    <verdict is="unknown" reason="it is catching up with the primary"><line match=" Seconds_Behind_Master: [0-9]"/></verdict>
    <verdict is="unknown" reason="it does not follow a primary"><line match="^read_only: "/></verdict>
  </sync-test>
</stackable>
