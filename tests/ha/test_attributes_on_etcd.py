"""Agents on two nodes read and change each other's attributes."""

import os
import shutil
import signal
import unittest

from ha.on_etcd import TwoMembersCase
from ha.one_node import resource
from run.harness import SCRIPTED

# Its stop does what pgsql's does: it asks about the cluster, and retries until its own attributes are set.
AGENT = """F=$T/on-$OCF_HA_NODE; case $1 in
monitor) [ -e "$F" ] || exit 7 ;;
start) export -p >"$F.new"; mv "$F.new" "$F.env"; echo >"$F" ;;
stop) for n in 1 2 3 4 5 6; do
          until crm_mon -1X >/dev/null && crm_attribute -l reboot -n stopping -v $n; do sleep 1; done
      done
      rm -f "$F" ;;
esac"""


class Attributes(TwoMembersCase):
    CLUSTER = ('[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "20s"\n'
               '[node.n2]\nattributes = { site = "hall" }\n')

    def setUp(self):
        super().setUp()
        self.etcd = self.start_etcd()
        self.configure("[service.db]\nclone = true\n"
                       + resource("db.one", SCRIPTED, 'timeout = { stop = "8s" }', script=AGENT))
        self.members = {node: self.member(node) for node in ("n1", "n2")}
        self.await_copies("n1", "n2")

    def await_copies(self, *nodes):
        self.until(lambda: sorted(path.name[3:] for path in self.folder.glob("on-n?")) == list(nodes),
                   f"copies on {nodes}")

    def on(self, node, command):
        """Its output, or else its exit status."""
        done = self.call("sh", "-c", f". ./on-{node}.env; {command}")
        return done.returncode or done.stdout.strip()

    def test_what_was_acknowledged_is_read_at_once_on_every_node(self):
        places = ["-N n1 -l reboot", "-N n2 -l reboot", "-N n1 -l forever", "-N n2", "-t crm_config"]
        for number, place in enumerate(places * 4):
            writer = ("n1", "n2")[number % 2]
            self.assertEqual(self.on(writer, f"crm_attribute {place} -n a -v {number}"), "")
            self.assertEqual([self.on(node, f"crm_attribute {place} -n a -Gq") for node in ("n2", "n1")],
                             [str(number)] * 2, place)
        self.assertEqual(self.on("n1", "attrd_updater -N n2 -n a -D"), "")
        self.assertEqual(self.on("n2", "attrd_updater -n a -QA"), 'name="a" host="n1" value="15"')
        self.assertEqual([self.on(node, "crm_attribute -N n2 -n site -Gq") for node in ("n1", "n2")],
                         ["hall"] * 2)

    def test_writers_on_both_nodes_lose_nothing_and_the_report_follows(self):
        self.call("sh", "-c", "for node in n1 n2; do for n in $(seq 10); do "
                              "(. ./on-$node.env; attrd_updater -N n2 -n $node-$n -U 1) & done; done; wait")
        self.assertEqual(self.on("n1", "cibadmin -Q -o status | grep -c nvpair"), "20")
        self.on("n1", "crm_master -N n2 -v 990")
        self.until(lambda: '"master-db.one":"990"' in self.etcdctl(
            "get", "/ocfkit/ha/default/records/report/n2"), "the score in n2's report")

    def test_lifetimes(self):
        def both():
            return [self.on("n1", f"crm_attribute -N n2 -l {lifetime} -n a -Gq")
                    for lifetime in ("reboot", "forever")]
        self.on("n1", "crm_attribute -N n2 -l reboot -n a -v 1; crm_attribute -N n2 -l forever -n a -v 2")
        self.kill(self.members["n2"])
        second = self.member("n2")
        self.await_log(" configuration ")
        self.assertEqual(self.on("n2", "crm_attribute -l reboot -n a -Gq"), "1")
        self.assertEqual(both(), ["1", "2"])

        second.send_signal(signal.SIGINT)
        self.assertEnds(second, 0)
        self.assertEqual(both(), [105, "2"])
        self.on("n1", "crm_attribute -N n2 -l reboot -n a -v 3; crm_attribute -N n2 -l forever -n a -v 4")
        self.assertEqual(both(), ["3", "4"])

        shutil.rmtree(self.folder / "run-n2")
        self.member("n2")
        self.await_copies("n1", "n2")
        self.assertEqual(self.on("n2", "crm_attribute -l forever -n a -Gq"), "4")
        self.assertEqual(both(), [105, "4"])

    def test_a_silent_node_is_offline_and_runs_nothing(self):
        def seen():
            return [self.on("n1", command) for command in ("crm_node -p", "crm_resource -r db.one -WQ")]
        self.until(lambda: seen() == ["n1 n2", "n1\nn2"], "both copies")
        self.kill(self.members["n2"])
        self.until(lambda: seen() == ["n1", "n1"], "n2 to be missed")
        self.assertRegex(self.on("n1", "crm_mon -1X"), '<node name="n2" .* online="false"')

    def test_fencing_ends_the_attributes_that_last_until_the_reboot(self):
        self.on("n2", "attrd_updater -n a -U 1")
        self.kill(self.members["n2"])
        self.until(lambda: self.ha("confirm-down", "n2").returncode == 0, "n2 to be silent")
        self.until(lambda: "fenced" in self.said("status"), "n2 to be fenced")
        self.assertEqual(self.on("n1", "attrd_updater -N n2 -n a -Q"), 105)
        self.member("n2")
        self.await_log("this node is a member")
        self.assertEqual([self.on(node, "attrd_updater -N n2 -n a -Q") for node in ("n1", "n2")], [105] * 2)

    def test_a_ban_stops_a_copy_until_the_cleanup(self):
        self.assertEqual(self.on("n1", "crm_resource -B -r db.one -N n2 -Q"), "")
        self.await_copies("n1")
        self.said("cleanup", "db")
        self.await_copies("n1", "n2")

    def test_without_the_store_a_stop_succeeds_and_its_changes_arrive_later(self):
        self.on("n1", "attrd_updater -n gone -U 1")
        self.etcd.send_signal(signal.SIGSTOP)
        self.assertEqual(self.on("n1", "crm_attribute -N n2 -n a -v 1"), 102)
        self.assertEqual(self.on("n1", "attrd_updater -n gone -D"), "")
        self.await_copies()
        self.etcd.send_signal(signal.SIGCONT)
        self.await_copies("n1", "n2")
        self.until(lambda: self.on("n2", "crm_attribute -N n1 -l reboot -n stopping -Gq") == "6", "a change")
        for node in "n1", "n2":
            self.assertEqual(self.on(node, "attrd_updater -N n1 -n gone -Q"), 105)
        for daemon in self.members.values():
            self.assertNotRegex(daemon.said(), "stop of db.one (gave|timed)")

    @unittest.skipIf(os.geteuid() != 0, "only root can become another user")
    def test_another_user_changes_nothing(self):
        self.folder.chmod(0o755)
        shutil.copy(self.on("n1", "command -v crm_attribute"), self.folder)
        self.assertEqual([self.on("n1", f"setpriv --reuid 65534 ./crm_attribute {place} -n a -v 1")
                          for place in ("-l reboot", "-t crm_config")], [1, 1])
        self.assertEqual(self.on("n2", "cibadmin -Q --xpath \"//nvpair[@name='a']\""), 105)
