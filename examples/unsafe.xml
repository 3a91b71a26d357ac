<!-- A bind mount on a true mount. Pacemaker's own checks pass it. -->
<cib validate-with="pacemaker-3.9" epoch="1" num_updates="0" admin_epoch="0">
  <configuration>
    <crm_config/>
    <nodes>
      <node id="1" uname="alpha"/>
      <node id="2" uname="beta"/>
    </nodes>
    <resources>
      <primitive id="fs-data" class="ocf" provider="heartbeat" type="Filesystem">
        <instance_attributes id="fs-data-params">
          <nvpair id="fs-data-device" name="device" value="/dev/vg0/data"/>
          <nvpair id="fs-data-directory" name="directory" value="/srv/data"/>
          <nvpair id="fs-data-fstype" name="fstype" value="xfs"/>
        </instance_attributes>
        <operations>
          <op id="fs-data-monitor" name="monitor" interval="20s"/>
        </operations>
      </primitive>
      <primitive id="bind-app" class="ocf" provider="heartbeat" type="Filesystem">
        <instance_attributes id="bind-app-params">
          <nvpair id="bind-app-device" name="device" value="/srv/data/app"/>
          <nvpair id="bind-app-directory" name="directory" value="/var/lib/app"/>
          <nvpair id="bind-app-fstype" name="fstype" value="none"/>
          <nvpair id="bind-app-options" name="options" value="bind"/>
          <nvpair id="bind-app-unmount" name="force_unmount" value="safe"/>
        </instance_attributes>
        <operations>
          <op id="bind-app-monitor" name="monitor" interval="20s"/>
        </operations>
      </primitive>
      <primitive id="fence" class="stonith" type="fence_sbd">
        <instance_attributes id="fence-params">
          <nvpair id="fence-devices" name="devices" value="/dev/disk/by-id/wwn-sbd"/>
          <nvpair id="fence-delay" name="pcmk_delay_max" value="15"/>
        </instance_attributes>
      </primitive>
    </resources>
    <constraints>
      <rsc_colocation id="app-with-data" rsc="bind-app" with-rsc="fs-data" score="INFINITY"/>
      <rsc_order id="data-then-app" first="fs-data" then="bind-app" kind="Optional"/>
    </constraints>
    <op_defaults>
      <meta_attributes id="op-defaults">
        <nvpair id="op-timeout" name="timeout" value="60s"/>
      </meta_attributes>
    </op_defaults>
  </configuration>
</cib>
