<stackable version="1" agents="ocf:heartbeat:symlink">
  <parameter name="link" type="link"/>
  <parameter name="target"/>
  <value name="destination" from="target" type="path"/>
  <value name="destination" text="${link}/../${target}" type="path"/>

  <identity kind="symbolic-link" of="link" scope="node"/>
  <provides kind="path" of="link" alias="destination" verb="made again"/>
  <needs kind="path" of="link" above="true" private="true" verb="creates the link"/>
  <needs kind="path" of="destination" verb="points to"/>
</stackable>
