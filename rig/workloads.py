"""The replicated databases that the rig can run. Each is a folder of examples/ha."""

from dataclasses import dataclass

PASSWORD = "rig-password"


@dataclass(frozen=True)
class Database:
    """How to install a kind of server, and to talk to it. Commands are for bash."""

    programs: tuple[str, ...]
    install: str  # does what Debian's package does on a new machine
    create: str  # makes the client's user and table, on the primary
    client: str  # reads statements, and prints the results; $HOST names the server
    write: str  # its one line of output is 1
    read: str


POSTGRES = Database(
    programs=("/usr/lib/postgresql/15/bin/postgres", "pg_createcluster"),
    install="""rm -rf /etc/postgresql/*; install -d -o postgres /var/{lib,log}/postgresql
               pg_createcluster --port 5432 15 main -- --no-sync
               echo "host all app samenet scram-sha-256" >>/etc/postgresql/15/main/pg_hba.conf""",
    create=f"""runuser -u postgres -- psql -v ON_ERROR_STOP=1 -c "CREATE ROLE app LOGIN PASSWORD '{PASSWORD}';
               CREATE TABLE written (number integer); ALTER TABLE written OWNER TO app" """,
    client=f"PGPASSWORD={PASSWORD} exec /usr/lib/postgresql/15/bin/psql -XAtq -v ON_ERROR_STOP=1 -h $HOST "
           "postgres app",
    write="INSERT INTO written VALUES ({}); SELECT 1;",
    read="SELECT number FROM written;")

REDIS = Database(
    programs=("redis-server", "redis-cli"),
    install="install -d -o redis /var/lib/redis /var/log/redis",
    create="",
    client=f"REDISCLI_AUTH={PASSWORD} exec redis-cli -h $HOST",
    write="SADD written {}",
    read="SMEMBERS written")

MARIADB = Database(
    programs=("mariadbd", "mariadb", "bc", "rsync", "/usr/lib/galera/libgalera_smm.so"),
    install="chown mysql: /var/lib/mysql; mariadb-install-db --user=mysql --skip-test-db",
    create=f"""mariadb -e "CREATE DATABASE IF NOT EXISTS app;
               CREATE TABLE app.written (number INT PRIMARY KEY);
               CREATE USER app IDENTIFIED BY '{PASSWORD}'; GRANT SELECT, INSERT ON app.* TO app" """,
    client=f"MYSQL_PWD={PASSWORD} exec mariadb --no-defaults -BNn -h $HOST -u app app",
    write="INSERT INTO written VALUES ({}); SELECT 1;",
    read="SELECT number FROM written;")


@dataclass(frozen=True)
class Workload:
    database: Database
    agent: str
    is_synchronous: bool
    after_preparing: str = ""  # on n1, when all nodes are prepared
    before_switch_over: str = ""  # a command of ocf-ha, where {} is the target
    moved_service: str = "db"


STOP_POSTGRES = "pg_ctlcluster 15 main stop"

WORKLOADS = {
    "paf": Workload(POSTGRES, "pgsqlms", True, STOP_POSTGRES),
    "redis": Workload(REDIS, "redis", False),
    "pgsql": Workload(POSTGRES, "pgsql", True, STOP_POSTGRES),
    "mariadb": Workload(MARIADB, "mariadb", False,
                        before_switch_over="attribute set {} master-db.mariadb 100 --until-reboot"),
    "galera": Workload(MARIADB, "galera", True, moved_service="address"),
}
