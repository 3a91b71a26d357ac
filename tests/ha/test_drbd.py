"""Two daemons with the stock DRBD agent, the example's r0.res and the real handler. The kernel is a mock."""

import re
import signal
import unittest

from ha.daemons import free_port, metrics
from ha.on_etcd import EtcdCase
from ha.one_node import OCF_HA, resource, rows
from support import SOURCE, STOCK_AGENTS, needs

MOCKS = SOURCE / "tests/ha/drbd"
NODES = "n1", "n2"


@needs(STOCK_AGENTS / "linbit/drbd", "/lib/drbd/drbdadm-84")
class DrbdCase(EtcdCase):
    CLUSTER = '[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "20s"\n'
    DISK = ('[rule.home]\nservices = ["disk"]\nnodes = ["n1:2", "n2:1"]\n'
            "[service.disk]\npromotable = true\nfailback = false\n"
            + resource("disk.r0", "ocf:linbit:drbd", interval="1s", drbd_resource="r0"))

    def setUp(self):
        super().setUp()
        for name in "drbdadm", "drbdsetup":
            self.write(f"drbd/bin/{name}", (MOCKS / "tools").read_text(), 0o755)
        agent = self.write("ocf/resource.d/linbit/drbd", (MOCKS / "agent").read_text(), 0o755)
        agent.with_name("drbd.shellfuncs.sh").symlink_to(STOCK_AGENTS / "linbit/drbd.shellfuncs.sh")
        self.env["PATH"] = f"{self.folder}/drbd/bin:{self.env['PATH']}"
        (self.folder / "ocf/lib").symlink_to("/usr/lib/ocf/lib")
        self.daemons = {}
        self.port = free_port()

    def set_up_drbd(self, is_fenced):
        text = (SOURCE / "examples/ha/drbd/r0.res").read_text()
        if not is_fenced:
            text = re.sub(r".*(resource-and-stonith|fence-peer).*\n", "", text)
        for node in NODES:
            handler = f"{OCF_HA} fence-peer --state-dir {self.folder}/{node}"
            self.write(f"drbd/{node}.res", text.replace("/usr/bin/ocf-ha fence-peer", handler))

    def boot(self, node):
        words = ["--metrics", f"127.0.0.1:{self.port}"] if node == "n1" else []
        self.daemons[node] = self.start("--node", node, "--state-dir", node, *words,
                                        OCF_RUN_DIR=f"{self.folder}/run-{node}")

    def shut_down(self, node):
        self.daemons[node].send_signal(signal.SIGINT)
        self.assertEnds(self.daemons[node], 0)

    def bring_up_pair(self, is_fenced=True):
        self.set_up_drbd(is_fenced)
        self.start_etcd()
        self.configure(self.DISK)
        for node in NODES:
            self.boot(node)
        self.until(lambda: '"promoted"' in self.ha("status", "--json").stdout, "a primary")
        self.await_sync("in-sync", "in-sync")
        # The copy that starts last sees its peer, and so has the better score for a moment.
        if self.roles()[0] != "Primary":
            self.said("relocate", "disk", "n1", "--wait")
            self.await_sync("in-sync", "in-sync")
        self.assertEqual(self.roles(), ["Primary", "Secondary"])

    def roles(self):
        paths = (self.folder / f"drbd/{node}.role" for node in NODES)
        return [path.read_text().strip() if path.exists() else None for path in paths]

    def await_sync(self, *states):
        self.until(lambda: tuple(copy["state"] for copy in self.service("disk")["sync"]) == states, states)

    def warnings(self):
        return [warning["why"] for warning in self.status()["warnings"] if warning["why"].startswith("disk ")]

    def fence_peer(self, node):
        """As the kernel calls it."""
        return self.call(self.folder / "drbd/bin/drbdadm", "fence-peer", "r0", OCF_HA_NODE=node)

    def assertRefused(self, done, why):
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(why, done.stderr)


class Fenced(DrbdCase):
    def test_the_peer_of_a_primary_that_went_on_alone_is_behind_until_it_has_caught_up(self):
        self.bring_up_pair()
        self.assertEqual(self.warnings(), [])
        self.assertRefused(self.fence_peer("n2"), "disk belongs on n1")
        cut = self.write("drbd/cut", "Connecting")
        self.assertExits(self.fence_peer("n1"), 4)
        self.assertRefused(self.fence_peer("n2"), "is behind")
        self.assertRefused(self.ha("relocate", "disk", "n2"), "its copy of disk is behind")
        self.assertIn("data on n2: behind (", "\n".join(rows(self.said("status"))))
        self.assertRegex("\n".join(self.warnings()), "^disk has no copy in sync to fail over to; on n2: .*$")
        figures = metrics(self.port)
        self.assertEqual([figures[f'copy_sync{{service="disk",node="n2",state="{state}"}}']
                          for state in ("in-sync", "behind", "unknown")], [0, 1, 0])

        cut.unlink()
        self.await_sync("in-sync", "in-sync")
        self.said("relocate", "disk", "n2", "--wait")
        self.assertEqual(self.roles(), ["Secondary", "Primary"])

    def test_a_stale_copy_that_boots_alone_is_held_until_it_is_forced(self):
        self.bring_up_pair()
        self.shut_down("n2")
        self.shut_down("n1")
        self.boot("n2")
        held = self.await_service("disk", cause="copy-behind", copies=[{"node": "n2", "role": "running"}])
        self.assertIn("make n1 available again", held["remedy"])
        self.assertRefused(self.fence_peer("n2"), "is behind")
        self.assertEqual(self.roles(), [None, "Secondary"])
        self.assertIn("are given up", self.said("relocate", "disk", "n2", "--force", "--wait"))
        self.assertEqual(self.roles(), [None, "Primary"])
        self.assertRefused(self.fence_peer("n1"), "is behind")

    def test_the_handler_grants_nothing_without_the_store(self):
        self.set_up_drbd(True)
        self.assertRefused(self.fence_peer("n1"), "no daemon on etcd has used this state folder")
        self.write("ha.toml", self.CLUSTER.replace("20s", "3s") + self.DISK)
        self.boot("n1")
        self.await_log("waiting for the store")
        self.assertRefused(self.fence_peer("n1"), "nothing is known to be stored after 3s")
        self.assertRefused(self.ha("fence-peer"), "DRBD_RESOURCE is not set")


class Unfenced(DrbdCase):
    def test_it_works_under_a_warning_and_shows_a_split_brain(self):
        self.bring_up_pair(is_fenced=False)
        self.assertRegex("\n".join(self.warnings()), "^disk on n1 and n2: DRBD has neither fencing nor .*$")
        broken = self.write("drbd/broken", "")
        self.await_sync("in-sync", "behind")
        self.assertEqual(self.service("disk")["sync"][1]["why"], "its test failed: drbdsetup exited with 20")
        broken.unlink()
        self.await_sync("in-sync", "in-sync")

        self.write("drbd/cut", "StandAlone")
        for node in NODES:
            self.write(f"drbd/{node}.unsynced", "64")
        self.until(lambda: self.service("disk")["sync"][1]["split_brain"], "the split brain")
        self.assertIn("disk has a split brain: the copy on n2 has writes", "\n".join(self.warnings()))
        self.until(lambda: metrics(self.port)['split_copies{service="disk"}'] == 1, "its metric")
        self.assertRefused(self.ha("relocate", "disk", "n2"), "--force")
        self.said("relocate", "disk", "n2", "--force", "--wait")
        self.assertEqual(self.roles(), ["Secondary", "Primary"])
        self.await_sync("behind", "in-sync")


class Guide(unittest.TestCase):
    def test_it_shows_the_example(self):
        guide = (SOURCE / "docs/guides/drbd.md").read_text()
        for name in "r0.res", "cluster.toml":
            self.assertIn((SOURCE / "examples/ha/drbd" / name).read_text().partition("\n")[2], guide)
