<stackable version="1" agents="ocf:heartbeat:IPaddr2">
  <parameter name="ip" type="address"/>
  <parameter name="nic"/>
  <parameter name="network_namespace"/>
  <parameter name="lvs_support"/>
  <parameter name="unique_clone_address"/>
  <parameter name="cidr_netmask"/>
  <value name="subnet" text="${ip}/${cidr_netmask}" type="network"/>
  <value name="link" from="nic" match="^[^:]+"/>

  <identity kind="address" of="ip" and-maybe="network_namespace" distinct-by="link" scope="cluster"/>
  <provides kind="address" of="ip" verb="added again"/>
  <provides kind="subnet" of="subnet" soft="true"/>
  <needs kind="link" of="link" verb="sits on the interface"/>

  <cloning is="unsafe" if="lvs_support" unless="unique_clone_address">
    the agent cannot combine load sharing with lvs_support
  </cloning>
  <clone-option name="globally-unique" is="true" if="unique_clone_address">
    unique_clone_address adds each copy's number to the address
  </clone-option>
</stackable>
