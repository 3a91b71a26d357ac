<resource-agent name="marker">
<parameters>
<parameter name="file" required="1" unique-group="file"><content type="string" /></parameter>
<parameter name="delay" reloadable="1"><content type="string" default="0" /></parameter>
</parameters>
<actions>
<action name="start" timeout="20s" />
<action name="stop" timeout="20s" />
<action name="monitor" timeout="20s" interval="10s" />
<action name="reload-agent" timeout="20s" />
<action name="validate-all" timeout="20s" />
<action name="meta-data" timeout="5s" />
</actions>
<special tag="stackable-1">
<stackable version="1">
      <parameter name="file" type="link" />
      <identity kind="state-file" of="file" scope="node" />
      <needs kind="path" of="file" above="true" private="true" verb="creates" />
    </stackable>
</special>
</resource-agent>
