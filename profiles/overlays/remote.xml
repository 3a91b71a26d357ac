<stackable version="1" agents="ocf:pacemaker:remote">
  <parameter name="server" type="host" default="${ocf:instance}"/>
  <parameter name="port" type="port"/>

  <identity kind="remote-connection" of="server port" scope="cluster"/>
  <provides kind="cluster-node" of="ocf:instance"/>
  <needs kind="guest" of="server" node="any" soft="true" verb="connects to"/>

  <cloning is="unsafe">a remote node accepts one connection</cloning>
</stackable>
