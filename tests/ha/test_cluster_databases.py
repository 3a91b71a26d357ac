"""The drill of scripts/rig, on the very configuration that each guide gives."""

import re
import sys
import unittest

from ha.rigging import room, settings
from rig import databases, drill, workloads
from support import SOURCE


def example(name):
    return (SOURCE / f"examples/ha/{name}/cluster.toml").read_text()


class Drills(unittest.TestCase):
    def play(self, name, end_replication):
        if reason := databases.obstacle_to(name):
            self.skipTest(reason)
        chosen = settings.Settings(raises_priority=room.may_raise_priority())
        with databases.running_database(chosen, name) as cluster:
            self.assertEqual(cluster.read("cluster.toml"), example(name))
            results = drill.Drill(cluster).run()
            print(results, file=sys.stderr)
            self.check_a_lost_write_is_noticed(cluster)
            self.check_status_warns(cluster, end_replication)
        return results

    def check_status_warns(self, cluster, end_replication):
        primary = cluster.settle()
        cluster.shell(end_replication, primary)
        wanted = ["in-sync" if node == primary else "behind" for node in settings.NODES]
        cluster.until(lambda: [copy["state"] for copy in cluster.service("db").get("sync", [])] == wanted,
                      "both replicas to be behind")
        self.assertIn("no copy in sync to fail over to", cluster.ocf_ha("status").stdout)

    def check_a_lost_write_is_noticed(self, cluster):
        is_redis = cluster.database is workloads.REDIS
        erase = "SREM written {}" if is_redis else "DELETE FROM written WHERE number = {};"
        number = cluster.acknowledged()[-1].number
        cluster.run("env", f"HOST={settings.ADDRESS}", "bash", "-c", cluster.database.client,
                    stdin=erase.format(number) + "\n")
        self.assertIn(number, drill.Drill(cluster).missing())

    def test_paf(self):
        results = self.play("paf", """runuser -u postgres -- psql -c "ALTER ROLE replicator NOLOGIN" \
                                      -c "SELECT pg_terminate_backend(pid) FROM pg_stat_replication" """)
        self.assertIn("stop of db.postgres gave 1", results["return"]["left_to_operator"])
        for step in "switch_over", "standby_power_cut":
            self.assertIsNone(results[step]["left_to_operator"])

    def test_redis(self):
        results = self.play("redis", f"""export REDISCLI_AUTH={workloads.PASSWORD}
                                         redis-cli ACL SETUSER default -psync -sync
                                         redis-cli CLIENT KILL TYPE replica""")
        for step in "return", "switch_over", "standby_power_cut":
            self.assertIsNone(results[step]["left_to_operator"])


class Guides(unittest.TestCase):
    def test_each_shows_the_file_that_is_played(self):
        for name in workloads.WORKLOADS:
            shown = re.search(r"```toml\n(.*?)```", (SOURCE / f"docs/guides/{name}.md").read_text(), re.S)[1]
            self.assertEqual(shown, example(name).partition("\n")[2])
