<stackable version="1" agents="ocf:site:ring">
  <multi-primary/>
</stackable>
