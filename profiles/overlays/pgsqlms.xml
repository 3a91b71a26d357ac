<stackable version="1" agents="ocf:heartbeat:pgsqlms">
  <parameter name="pgdata" type="path"/>
  <parameter name="datadir" type="path" default="${pgdata}"/>
  <parameter name="bindir" type="path"/>
  <parameter name="pgport" type="port"/>
  <parameter name="pghost"/>

  <identity kind="data-directory" of="datadir" scope="node"/>
  <identity kind="tcp-port" of="pgport" distinct-by="pghost" scope="node"/>
  <needs kind="path" of="datadir" private="true" verb="keeps its data in"/>
  <needs kind="path" of="pgdata" verb="reads its configuration from"/>
  <needs kind="path" of="bindir" verb="runs programs from"/>

  <clone-option name="promotable" is="true">the agent chooses a primary by promotion</clone-option>
  <clone-option name="notify" is="true">the agent refuses to start without notifications</clone-option>
  <clone-option name="promoted-max" at-most="1">PostgreSQL has one primary</clone-option>
</stackable>
