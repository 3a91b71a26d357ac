<resource-agent name="replica">
<parameters>
<parameter name="directory" required="1" unique-group="directory"><content type="string" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="promote" timeout="20s" />
<action name="demote" timeout="20s" />
<action name="notify" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" role="Promoted" />
<action name="monitor" timeout="20s" interval="11s" role="Unpromoted" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
<special tag="stackable-1">
<stackable version="1">
      <parameter name="directory" type="path" />
      <value name="data" text="${directory}/data" type="path" />
      <identity kind="data-directory" of="directory" scope="node" />
      <provides kind="path" of="data" role="promoted" />
      <needs kind="path" of="directory" private="true" verb="keeps its replica in" />
      <clone-option name="promotable" is="true">its data is usable only where it is promoted</clone-option>
      <clone-option name="promoted-max" at-most="1">there is one writer</clone-option>
    </stackable>
</special>
</resource-agent>
