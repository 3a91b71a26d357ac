<stackable version="1" agents="ocf:heartbeat:galera">
  <!-- The agent uses these defaults, and its metadata omits them. -->
  <parameter name="datadir" type="path" default="/var/lib/mysql"/>
  <parameter name="pid" type="path" default="/run/mysqld/mysqld.pid"/>
  <parameter name="socket" type="path" default="/run/mysqld/mysqld.sock"/>
  <parameter name="config" type="path"/>
  <parameter name="log" type="path"/>
  <parameter name="binary" type="path" lenient="true"/>
  <parameter name="client_binary" default="mysql"/>

  <identity kind="data-directory" of="datadir" scope="node"/>
  <identity kind="pid-file" of="pid" scope="node"/>
  <identity kind="socket" of="socket" scope="node"/>
  <needs kind="path" of="datadir" data="true" private="true" verb="keeps its data in"/>
  <needs kind="path" of="config" verb="reads"/>
  <needs kind="path" of="log" verb="logs to"/>
  <needs kind="path" of="binary" verb="runs"/>

  <clone-option name="promotable" is="true">a copy joins the Galera cluster when it is promoted</clone-option>
  <multi-primary/>

  <!-- It logs in as root: through the socket, or by root's own option file. No server runs until the promotion. -->
  <sync-test>
    <run may-fail="true">${client_binary} -S ${socket} -NB -e "SHOW STATUS LIKE 'wsrep%'"</run>
    <verdict is="unknown" reason="it is the only member of its Galera cluster">
      <line match="^wsrep_cluster_size[[:space:]]1$"/>
    </verdict>
    <verdict is="in-sync" reason="it is a member of Galera's primary component">
      <line match="^wsrep_cluster_status[[:space:]]Primary$"/>
      <line match="^wsrep_local_state[[:space:]][24]$"/>
    </verdict>
    <verdict is="behind" reason="it is joining Galera's primary component, or has lost it">
      <line match="^wsrep_cluster_status"/>
    </verdict>
    <verdict is="unknown" reason="its server does not run"><line match="^ERROR 2002"/></verdict>
    <verdict is="unknown" reason="its server does not let root log in"><line match="^ERROR (1045|1698)"/></verdict>
  </sync-test>
</stackable>
