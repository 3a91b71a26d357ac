<stackable version="1" agents="ocf:heartbeat:db2 ocf:heartbeat:mariadb ocf:heartbeat:mysql ocf:heartbeat:pgsql
    ocf:heartbeat:pgsqlms ocf:heartbeat:redis">
  <provides kind="primary-database" role="promoted"/>
</stackable>
