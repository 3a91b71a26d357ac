<stackable version="1" agents="ocf:heartbeat:pgsqlms">
  <parameter name="pgdata" type="path"/>
  <parameter name="datadir" type="path" default="${pgdata}"/>
  <parameter name="bindir" type="path"/>
  <parameter name="pgport" type="port"/>
  <parameter name="pghost"/>
  <parameter name="system_user"/>

  <identity kind="data-directory" of="datadir" scope="node"/>
  <identity kind="tcp-port" of="pgport" distinct-by="pghost" scope="node"/>
  <needs kind="path" of="datadir" private="true" verb="keeps its data in"/>
  <needs kind="path" of="pgdata" verb="reads its configuration from"/>
  <needs kind="path" of="bindir" verb="runs programs from"/>

  <clone-option name="promotable" is="true">the agent chooses a primary by promotion</clone-option>
  <clone-option name="notify" is="true">the agent refuses to start without notifications</clone-option>
  <clone-option name="promoted-max" at-most="1">PostgreSQL has one primary</clone-option>

  <!-- A standby that streams may still be far back. One WAL segment is allowed. -->
  <sync-test one-sided="true">
    <run>
      runuser -u ${system_user} -- ${bindir}/psql -XAtw -h ${pghost} -p ${pgport} -d postgres
      -c "SELECT 'standby=' || pg_is_in_recovery()"
      -c "SELECT status || ' near=' || (latest_end_lsn - pg_last_wal_receive_lsn() &lt; 16777216) FROM pg_stat_wal_receiver"
    </run>
    <verdict is="in-sync" reason="it is the primary"><line match="^standby=false$"/></verdict>
    <verdict is="in-sync" reason="it streams from the primary"><line match="^streaming near=true$"/></verdict>
    <verdict is="unknown" reason="it is catching up with the primary"><line match="^streaming "/></verdict>
    <verdict is="unknown" reason="it does not stream from a primary"><line match="^standby=true$"/></verdict>
  </sync-test>
</stackable>
