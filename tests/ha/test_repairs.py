"""restart, cleanup, fence and moves without a target; and the failures that status and explain show."""

import re
import shlex

from ha import either_store
from ha.on_etcd import TwoMembersCase
from ha.one_node import layer
from run.layers import LAYER

STACK = layer("app.top", "/srv/top") + layer("app.base", "/srv") + layer("app.side", "/side")


class Remedies:
    def follow(self, advice, status=0):
        """Runs the command that a remedy quotes."""
        words = shlex.split(re.search("[`']ocf-ha (.*?)[`']", advice)[1])
        return self.said(*words, "--wait", status=status)


class OneNode(Remedies):
    def test_restart(self):
        self.run_node(STACK)
        self.log()
        foreseen = self.said("restart", "app.base", "--dry-run").splitlines()[:-1]
        self.assertEqual(
            self.said("restart", "app.base", "--wait").splitlines(), [*foreseen, "app: started on solo"]
        )
        self.assertEqual(self.log(), ["stop app.top", "stop app.base", "start app.base", "start app.top"])
        self.said("restart", "app", "--wait")
        self.assertEqual(len(self.log()), 6)
        self.until(
            lambda: re.search(r"app: .*restart.* \S+@\S+|\S+@\S+.*restart", self.said("events", "app")),
            "its event",
        )
        for word, phrase in (
            ("app.bse", "did you mean 'app.base'"),
            ("app.", "no resource"),
            ("apq.top", "no service"),
        ):
            self.assertExits(self.ha("restart", word), 1, phrase)

    def test_failures_show_until_a_cleanup(self):
        self.run_node(STACK)
        for count in 1, 2:
            self.write(
                "app.top.monitor",
                r"""if [ -e "$T/broken" ]; then
                rm "$T/broken"; printf 'line \033[2J one\nocf-exit-reason:it fell\n' >&2; exit 1; fi""",
            )
            self.write("broken", "")
            self.until(lambda: f"recent failures on solo: {count};" in self.said("status"), "the failure")
            self.await_service("app", running=True, why=None)
            self.await_monitor("app.top")
        self.assertRegex(self.said("status"), "solo: 2; the last was monitor of app.top: .*it fell")
        self.assertRegex(
            self.said("explain", "app"), r"Last failed on solo: monitor .*\n  \| line \\x1b\[2J one\n"
        )
        (found,) = self.service("app")["failures"]
        self.assertEqual((found["recent"], found["last"]["resource"]), (2, "app.top"))
        self.log()
        self.said("cleanup", "app", "--wait")
        self.assertEqual((self.service("app").get("failures"), self.log()), (None, []))


class OnEtcd(OneNode, either_store.OnEtcd):
    pass


class OnSqlite(OneNode, either_store.OnSqlite):
    def test_the_remedy_for_an_error(self):
        self.write("app.top.start", "exit 6")
        self.serve(STACK)
        remedy = self.await_service("app", state="error")["remedy"]
        self.follow(remedy, status=1)
        self.write("app.top.start", "")
        self.follow(remedy)
        self.assertEqual(self.running(), ["app.base", "app.side", "app.top"])

    def test_the_remedy_for_a_stuck_service_that_was_removed(self):
        for kind in "false", "true":
            with self.subTest(clone=kind):
                text = f"[service.app]\nclone = {kind}\n" + layer("app.base", "/srv")
                self.apply(text, "--wait") if kind == "true" else self.run_node(text)
                self.write("app.base.stop", "exit 1")
                self.apply("", "--wait", status=1)
                self.follow(self.service("app")["remedy"], status=1)
                self.write("app.base.stop", "")
                self.follow(self.service("app")["remedy"])
                self.assertEqual(self.running(), [])

    def test_the_remedy_for_a_failure_that_is_only_reported(self):
        self.run_node(layer("app.base", "/srv", 'on_fail = "report"'))
        (self.folder / "app.base.state").unlink()
        found = self.await_service("app", cause="failed-on-node")
        self.assertIn("monitor of app.base gave 7", found["why"])
        self.assertEqual((found["running"], found["resources"][0]["state"]), (False, "failed"))
        self.follow(found["remedy"])
        self.assertEqual(self.running(), ["app.base"])

    def test_a_failed_notification(self):
        agent = self.folder / "ocf/resource.d/test/layer"
        agent.write_text(
            agent.read_text().replace("</actions>", '<action name="notify" timeout="20s"/></actions>')
        )
        self.write("all.one.notify", 'echo "ocf-exit-reason:no peer" >&2; exit 1')
        self.run_node("[service.all]\nclone = true\n" + layer("all.one", "/all"))
        line = r"failed notification on solo, by ocf:test:layer: .*post-start.* of all.one: .*no peer"
        self.until(lambda: re.search(line, self.said("status")), "the notification")

    def test_a_wait_outlasts_an_order_between_services(self):
        self.run_node("")
        self.write("db.one.start", "sleep 2")
        self.apply(
            '[service.app]\nafter = ["db"]\n' + layer("app.one", "/app") + layer("db.one", "/db"), "--wait"
        )
        self.assertEqual(self.log(), ["start db.one", "start app.one"])
        self.assertIn("starts app after db, on any node", self.said("explain", "app"))


class TwoNodes(Remedies, TwoMembersCase):
    def start_nodes(self, text):
        """Each node's agents work in the folder on-NODE."""
        self.start_etcd()
        agent = self.folder / "ocf/resource.d/test/layer"
        agent.write_text(agent.read_text().replace(LAYER, "T=$T/on-$OCF_RESKEY_CRM_meta_on_node\n" + LAYER))
        self.configure(text)
        for node in "n1", "n2":
            self.write(f"on-{node}/log", "")
            self.member(node)
        self.await_master()
        self.until(lambda: all(node["state"] == "online" for node in self.status()["nodes"]), "both nodes")

    def test_a_move_without_a_target_a_ban_and_a_fencing(self):
        self.start_nodes(layer("app.one", "/app"))
        first = self.await_service("app", running=True)["node"]
        other = {"n1": "n2", "n2": "n1"}[first]
        self.assertIn(f"app: started on {other}", self.said("relocate", "app", "--wait"))

        self.said("attribute", "set", other, "ban-app.one", "1")
        found = self.await_service("app", node=first, running=True)
        self.assertEqual(found["bans"], [{"node": other, "resource": "app.one"}])
        self.assertExits(self.ha("migrate", "app"), 1)
        (line,) = re.findall("banned on .*", self.said("status"))
        self.assertIn("is lifted", self.said("cleanup", "app", "--dry-run"))
        self.assertIn(f"the ban of app.one on {other} is lifted", self.follow(line))
        self.assertNotIn("bans", self.service("app"))

        self.write(f"on-{first}/log", "")
        self.assertIn(f"{first} has been fenced", self.said("fence", first, "--wait"))
        self.assertEqual((self.folder / f"on-{first}/log").read_text().splitlines()[0], "stop app.one")
        self.await_service("app", running=True)

    def test_a_node_that_nothing_can_fence(self):
        self.CLUSTER = self.CLUSTER.replace("10s", "8s")
        self.start_nodes(self.marked("app", "n2"))
        self.await_service("app", running=True)
        self.ha("relocate", "app", "n2", "--wait")
        self.kill(self.daemon)
        done = self.ha("fence", "n2", "--wait")
        self.assertExits(done, 1, "n2 is not fenced", "confirm-down n2")
        self.said("confirm-down", "n2")
        self.assertRegex(self.said("status"), r"\nn2 +fenced ")
        self.assertEqual([node.get("fenced") for node in self.status()["nodes"]], [None, True])

    def test_one_failed_copy_of_several_primaries(self):
        for node in "n1", "n2":
            self.write(f"on-{node}/db.one.started", "crm_master -l reboot -v 5")
        self.write("on-n2/db.one.start", 'echo "ocf-exit-reason:no disk" >&2; exit 5')
        agent = self.folder / "ocf/resource.d/test/layer"
        agent.write_text(agent.read_text().replace("<identity ", "<multi-primary/><identity "))
        self.start_nodes("[service.db]\npromotable = true\nmulti_primary = true\n" + layer("db.one", "/db"))
        found = self.await_service("db", running=True, cause="failed-on-node")
        self.assertIn("copies: n1 promoted, n2 failed", self.said("status"))
        self.assertIn("no disk", found["why"])
        self.assertIn("ocf-ha cleanup db n2", found["remedy"])
        self.write("on-n2/db.one.start", "")
        self.follow(found["remedy"])
        self.until(lambda: "copies: n1 promoted, n2 promoted" in self.said("status"), "the promotion")
        self.assertEqual(
            (self.folder / "on-n1/log").read_text().splitlines(), ["start db.one", "promote db.one"]
        )
