<stackable version="1" agents="ocf:pacemaker:o2cb ocf:ocfs2:o2cb">
  <identity kind="o2cb" scope="node"/>
  <provides kind="o2cb"/>
  <needs kind="dlm" verb="needs the distributed lock manager"/>
  <stage is="none"/>
</stackable>
