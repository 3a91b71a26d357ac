<stackable version="1" agents="ocf:linbit:drbd">
  <parameter name="drbd_resource"/>
  <parameter name="drbdconf" type="path"/>
  <parameter name="ignore_missing_notifications"/>
  <value name="volumes" text="/dev/drbd/by-res/${drbd_resource}" type="path"/>

  <identity kind="drbd-resource" of="drbd_resource" scope="node"/>
  <provides kind="path" of="volumes" role="promoted" guess="^/dev/drbd[0-9]+$"/>
  <needs kind="path" of="drbdconf" verb="reads"/>

  <clone-option name="promotable" is="true">the device is usable only where it is promoted</clone-option>
  <clone-option name="notify" is="true" unless="ignore_missing_notifications">
    the agent refuses to start without notifications
  </clone-option>
  <clone-option name="clone-max" capped-at="2">
    on DRBD 8.4 the agent refuses a larger number, and it has no other use for it
  </clone-option>
  <clone-option name="clone-node-max" at-most="1">a node holds one replica</clone-option>
  <clone-option name="promoted-node-max" at-most="1">a node holds one replica</clone-option>
  <clone-option name="promoted-max" at-most="2">DRBD allows two primaries at most</clone-option>

  <!-- DRBD 8.4 and 9 both print these events. The other two commands show the settings. -->
  <sync-test name="drbd:${drbd_resource}">
    <run>drbdsetup events2 --now --statistics ${drbd_resource}</run>
    <run may-fail="true">drbdsetup show ${drbd_resource}</run>
    <run may-fail="true">drbdadm -c ${drbdconf} -d fence-peer ${drbd_resource}</run>

    <verdict is="behind" reason="DRBD says that its disk is not up to date">
      <line match="^exists device .* disk:(Inconsistent|Outdated|Failed|Detaching)"/>
    </verdict>
    <verdict is="behind" reason="DRBD has lost its disk">
      <line match="^exists device .* disk:Diskless"/>
      <no-line match="^exists device .* client:yes"/>
    </verdict>
    <verdict is="behind" reason="DRBD is about to resync it">
      <line match=" replication:(StartingSyncT|WFBitMapT|WFSyncUUID|SyncTarget|PausedSyncT|Behind)"/>
    </verdict>
    <verdict is="in-sync" reason="DRBD has it up to date, and connected to the primary">
      <line match="^exists connection .* connection:Connected .*role:Primary"/>
      <line match=" replication:(Established|Verify)"/>
      <no-line match="^exists device .* disk:(Consistent|Attaching|Negotiating|DUnknown)"/>
    </verdict>
    <verdict is="in-sync" reason="DRBD has it up to date, and connected to all its peers">
      <line match=" replication:(Established|Verify)"/>
      <no-line match=" replication:(Off|StartingSyncS|WFBitMapS|SyncSource|PausedSyncS|Ahead)"/>
      <no-line match=" peer-disk:(Consistent|Inconsistent|Outdated|Attaching|Negotiating|DUnknown)"/>
      <no-line match="^exists device .* disk:(Consistent|Attaching|Negotiating|DUnknown)"/>
    </verdict>
    <verdict is="ahead" reason="DRBD has dropped the connection, and it has blocks that its peer lacks">
      <line match=" connection:StandAlone"/>
      <line match=" replication:Off .* out-of-sync:[1-9]"/>
    </verdict>
    <verdict is="ahead" reason="it is not connected, and has blocks that its peer lacks">
      <line match="^exists device .* disk:UpToDate"/>
      <line match=" replication:Off .* out-of-sync:[1-9]"/>
    </verdict>
    <verdict is="unknown" reason="DRBD is not connected to its peer">
      <line match=" replication:Off"/>
    </verdict>
    <verdict is="unknown" reason="DRBD's peer is not up to date">
      <line match="^exists peer-device "/>
    </verdict>

    <warning reason="DRBD has neither fencing nor quorum, so a cut link can lose acknowledged writes"
             remedy='set `fencing resource-and-stonith` and `fence-peer "/usr/bin/ocf-ha fence-peer"`, or `quorum`'>
      <no-line match="^[[:space:]]*fencing[[:space:]]+resource-and-stonith;"/>
      <no-line match="^[[:space:]]*quorum[[:space:]]+(majority|all|[2-9]|[1-9][0-9]);"/>
    </warning>
    <warning reason="DRBD's fence-peer handler is not ocf-ha's, so the cluster may not learn that a copy is behind"
             remedy='set `fence-peer "/usr/bin/ocf-ha fence-peer"`'>
      <line match="^[[:space:]]*fencing[[:space:]]+resource-and-stonith;"/>
      <no-line match="ocf-ha.* fence-peer"/>
    </warning>
    <warning reason="DRBD acknowledges a write before its peer has it on disk, so a fail-over can lose it"
             remedy="set `protocol C`">
      <line match="^[[:space:]]*protocol[[:space:]]+[AB];"/>
    </warning>
    <warning reason="DRBD has dropped the connection and does not try again, as it does after a split brain"
             remedy="read the kernel's log, and then run `drbdadm connect`">
      <line match=" connection:StandAlone"/>
    </warning>
  </sync-test>
</stackable>
