<stackable version="1" agents="ocf:heartbeat:galera">
  <!-- The agent uses these defaults, and its metadata omits them. -->
  <parameter name="datadir" type="path" default="/var/lib/mysql"/>
  <parameter name="pid" type="path" default="/run/mysqld/mysqld.pid"/>
  <parameter name="socket" type="path" default="/run/mysqld/mysqld.sock"/>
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

  <clone-option name="promotable" is="true">a copy joins the Galera cluster when it is promoted</clone-option>
  <multi-primary/>
</stackable>
