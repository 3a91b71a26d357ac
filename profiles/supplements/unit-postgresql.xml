<stackable version="1" agents="systemd:postgresql systemd:postgresql-1* systemd:postgresql-9*
    systemd:postgresql@">
  <!-- Debian's postgresql@15-main, and the PostgreSQL project's postgresql-15. -->
  <value name="instance" from="unit" match="@(.+)\.service$"/>
  <value name="release" from="unit" match="^postgresql[-@]([0-9.]*[0-9])[-.]"/>
  <value name="cluster" from="instance" match="^[0-9.]+-(.+)$"/>
  <value name="usual" type="path" text="/var/lib/postgresql/${release}/${cluster}"/>
  <value name="usual" type="path" text="/var/lib/pgsql/${release}" unless="instance"/>
  <value name="usual" type="path" list="space" text="/var/lib/postgresql /var/lib/pgsql" unless="instance"/>

  <needs kind="path" of="usual" soft="true" beneath="true" verb="usually keeps its data in"/>
</stackable>
