<stackable version="1" agents="ocf:rgmanager:nfsserver ocf:rgmanager:nfsexport ocf:rgmanager:nfsclient">
  <parameter name="path" type="path"/>

  <needs kind="path" of="path" data="true" verb="exports"/>
</stackable>
