<stackable version="1" agents="ocf:pacemaker:controld">
  <parameter name="daemon"/>
  <parameter name="allow_stonith_disabled" type="boolean"/>
  <value name="gfs" from="daemon" match="gfs_controld"/>
  <value name="program" from="daemon" match="([^/.]+)[^/]*$"/>

  <identity kind="control-daemon" of="program" scope="node"/>
  <provides kind="dlm" unless="gfs"/>
  <needs kind="dlm" verb="needs the distributed lock manager" if="gfs"/>

  <clone-option name="globally-unique" is="false">the agent refuses to run in a unique clone</clone-option>
  <caution unless="ocf:fencing allow_stonith_disabled">
    the lock manager refuses to start while stonith-enabled is false
  </caution>
  <stage is="none"/>
</stackable>
