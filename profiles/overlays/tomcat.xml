<stackable version="1" agents="ocf:heartbeat:tomcat">
  <parameter name="tomcat_name"/>
  <parameter name="java_home" type="path"/>
  <parameter name="catalina_home" type="path"/>
  <parameter name="catalina_base" type="path" default="${catalina_home}"/>

  <identity kind="tomcat-name" of="tomcat_name" scope="node"/>
  <identity kind="tomcat-base" of="catalina_base" scope="node"/>
  <needs kind="path" of="catalina_base" verb="works in"/>
  <needs kind="path" of="catalina_home" verb="runs from"/>
  <needs kind="path" of="java_home" verb="runs Java from"/>
</stackable>
