"""What operators and agents get from a cluster that runs on without its store."""

import random
import signal
import socket
import subprocess
import time

from ha.on_etcd import new_url
from ha.one_node import OCF_HA, resource, rows
from ha.peers import RECORDS, PeersCase
from run.harness import PATIENCE, SCRIPTED

BOTH = ["a-on-n1", "b-on-n2"]
# Its monitor calls the tools as those of the stock databases do.
ASKING = """F=$T/copy-$OCF_HA_NODE; case $1 in
start) export -p >"$F.env"; crm_attribute -t crm_config -n same -v 1 && echo >"$F" ;;
stop) rm -f "$F"; echo >>"$T/stops" ;;
monitor) [ -e "$F" ] || exit 7
    crm_mon -1X >/dev/null && crm_master -l reboot -v $$ && [ "$(crm_node -q)" = 1 ] &&
    crm_attribute -t crm_config -n same -v 1 && echo >>"$F.monitors" ;;
esac"""


def named(entries):
    return {entry["name"]: entry for entry in entries}


class OutageCase(PeersCase):
    def running_by_status(self, node="n1"):
        return {name: service["running"] for name, service in named(self.status_on(node)["services"]).items()}

    def warnings(self):
        return "\n".join(f"{found['why']}: {found['remedy']}" for found in self.status()["warnings"])

    def await_outlook(self, outlives):
        self.until(lambda: self.status().get("outlives_store") is outlives, f"outlives_store {outlives}")


class Outage(OutageCase):
    def test_status_follows_what_runs_while_etcd_hangs_and_commands_are_refused(self):
        manager = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.addCleanup(manager.close)
        manager.bind(str(self.folder / "notify"))
        manager.settimeout(PATIENCE)
        self.env["NOTIFY_SOCKET"] = str(self.folder / "notify")
        self.found_cluster(f"# {random.Random(1).randbytes(100_000).hex()}\n")  # an account of many pieces
        self.await_outlook(True)
        self.assertIn("The services would outlive a loss of the store.", self.said("status"))
        self.etcd.send_signal(signal.SIGSTOP)
        while not manager.recv(999).startswith(b"STATUS=Running on promises"):
            pass
        self.await_long_outage()
        said = self.members["n2"].said()

        began = time.monotonic()
        status = self.status_on("n2")
        self.assertLess(time.monotonic() - began, 8, "a request to etcd takes 10 s to time out")
        self.assertGreater(status["outage"]["seconds"], 4)
        self.assertEqual((status["master"], status["outage"]["silent_nodes"]), (None, []))
        self.assertEqual([(node["heard"], node["runs_on_promises"]) for node in status["nodes"]],
                         [(True, True)] * 2)
        self.assertRegex(self.on("n1", "status").stdout, r"a fail-over has been impossible for \d+s.*etcd")
        self.assertIn("a: started on n1, running", self.on("n2", "explain", "a").stdout)
        for command in ["relocate", "a", "n2"], ["apply", "ha.toml"]:
            self.assertExits(self.on("n1", *command), 2, "until it is back no command is taken")
        self.assertEqual(self.members["n2"].said(), said)

        (self.folder / "b-on-n2").unlink()
        self.until(lambda: "recent failures on n2: 1" in self.on("n1", "status").stdout, "the failure")
        self.await_metric('service_recent_failures{service="b",node="n2"}', 1, ["n2"])
        self.until(lambda: self.running_by_status() == {"a": True, "b": True}, "the restart")
        self.etcd.send_signal(signal.SIGCONT)
        self.await_outlook(True)
        self.said("relocate", "a", "n2", "--wait")

    def test_a_node_that_does_not_answer_is_unknown_even_to_its_own_host(self):
        self.found_cluster()
        self.etcd.kill()
        self.await_metric("runs_on_promises", 1)
        self.assertExits(self.on("n1", "status", "--cluster", "other"), 2)
        self.kill(self.members["n2"])
        self.until(lambda: self.marks() == ["b-on-n2"], "n1 to give up")
        self.until(lambda: not self.running_by_status()["a"], "its report")
        status = self.status_on("n2")
        self.assertEqual(status["outage"]["silent_nodes"], ["n2"])
        self.assertEqual([(node["state"], node["heard"]) for node in status["nodes"]],
                         [("unknown", True), ("unknown", False)])
        self.assertEqual([service["resources"][0]["state"] for service in status["services"]],
                         ["stopped", "unknown"])
        self.assertEqual(named(status["services"])["b"]["cause"], "silent-node")
        self.assertIn("why: its daemon does not answer, so what it runs is not known",
                      rows(self.on("n1", "status").stdout))
        self.kill(self.members["n1"])
        self.assertExits(self.on("n1", "status"), 2, "etcd")

    def test_monitors_that_call_the_tools_stay_healthy(self):
        self.found_cluster("[service.db]\nclone = true\n" + resource(
            "db.one", SCRIPTED, 'timeout = { monitor = "8s" }', interval="1s", script=ASKING))
        monitors = self.folder / "copy-n1.monitors"
        self.until(lambda: monitors.exists() and (self.folder / "copy-n2").exists(), "both copies")
        self.etcd.send_signal(signal.SIGSTOP)
        self.await_long_outage()
        before = len(monitors.read_text())
        self.until(lambda: len(monitors.read_text()) > before + 1, "more monitors")
        self.assertFalse((self.folder / "stops").exists())
        # The first change may yet be stored, so the second is no longer sure to change nothing.
        for change in "-v 1", "-D":
            self.assertExits(self.call("sh", "-c", f". ./copy-n1.env; crm_attribute -n new {change}"), 102)

    def test_the_fence_peer_handler_waits_for_as_long_as_promises_hold(self):
        self.found_cluster()
        self.etcd.send_signal(signal.SIGSTOP)
        handler = subprocess.Popen([OCF_HA, "fence-peer", "--state-dir", self.folder / "n1"], text=True,
                                   env={**self.env, "DRBD_RESOURCE": "r0"}, stderr=subprocess.PIPE)
        self.addCleanup(handler.kill)
        self.until(lambda: self.metric("n1", "heartbeat_age_seconds") > 8, "more than fence_timeout")
        self.assertIsNone(handler.poll())
        self.etcd.send_signal(signal.SIGCONT)
        self.assertIn("drbd:r0", handler.communicate(timeout=PATIENCE)[1], "the store's own answer")


class SpoiltStore(OutageCase):
    def test_a_full_etcd_stops_nothing(self):
        self.found_cluster(etcd_flags=["--quota-backend-bytes", "2000000"])
        fill = ["etcdctl", "--endpoints", self.env["OCF_HA_ETCD"], "put", "filling"]
        self.until(lambda: self.call(*fill, stdin="x" * 1000000, ETCDCTL_API="3").returncode, "a full etcd")
        self.await_long_outage()
        status = self.status_on("n1")
        self.assertIn("etcd is full", status["outage"]["why"])
        self.assertIn("alarm disarm", status["warnings"][0]["remedy"])
        self.assertEqual((self.running_by_status(), self.marks()), ({"a": True, "b": True}, BOTH))
        self.assertExits(self.on("n1", "stop", "a"), 1, "etcd is full")

    def test_an_emptied_etcd_is_not_seeded_and_its_remedy_works(self):
        self.found_cluster()
        key = self.record("peer-key")
        self.etcdctl("del", "--prefix", RECORDS)
        self.await_long_outage()
        status = self.status_on("n2")
        self.assertIn("it has been emptied", status["outage"]["why"])
        self.assertIn("restart ocf-ha on every node. Services that still run stop",
                      status["warnings"][0]["remedy"])
        self.assertEqual((self.running_by_status(), self.marks()), ({"a": True, "b": True}, BOTH))
        self.assertEqual(self.etcdctl("get", "--prefix", "--keys-only", RECORDS).split(),
                         [RECORDS + "identity"])
        self.assertExits(self.on("n1", "stop", "a"), 1, "has been emptied")

        self.kill(self.members["n1"])
        self.peer("n1")
        self.until(lambda: "b-on-n2" not in self.marks(), "n2 to give up")
        self.assertIn("it has arrived, and waits for the other nodes", self.on("n1", "status").stdout)
        self.terminate(self.members["n2"])
        self.peer("n2")
        self.until(lambda: self.marks() == BOTH, "the services")
        self.await_outlook(True)
        self.assertNotEqual(self.record("peer-key"), key)

    def test_a_restored_etcd_is_not_believed(self):
        self.found_cluster()
        self.etcdctl("snapshot", "save", "saved.db")
        self.said("relocate", "a", "n2", "--wait")
        self.etcd.kill()
        self.etcd.wait()
        peers = new_url()
        self.etcdctl("snapshot", "restore", "saved.db", "--data-dir", "restored", "--initial-cluster",
                     f"default={peers}", "--initial-advertise-peer-urls", peers)
        self.start_etcd(data="restored", peers=peers)
        self.await_long_outage()
        self.until(lambda: "restart ocf-ha on every node" in self.on("n1", "status").stdout, "the remedy")
        self.assertEqual(named(self.status_on("n1")["services"])["a"]["node"], "n2")
        self.assertEqual(self.marks(), ["a-on-n2", "b-on-n2"])
        self.assertExits(self.on("n1", "stop", "a"), 1, "has been restored")


class Outlook(OutageCase):
    def test_a_member_that_is_not_heard(self):
        self.found_cluster()
        tap = self.tap("n1")
        tap.is_open = False
        self.until(lambda: "n1 does not hear n2" in self.warnings(), "a warning")
        self.assertIn(f"see that 127.0.0.1:{self.ports['n1']} is an address of n1", self.warnings())
        self.assertEqual(self.metric("n1", "unheard_peers"), 1)

    def test_a_node_whose_vouchers_are_all_gone(self):
        self.found_cluster()
        for daemon in self.members.values():
            self.kill(daemon)
        status = self.status()
        self.assertNotIn("outlives_store", status)
        self.assertIn("'ocf-ha confirm-down n1'", status["nodes"][0]["remedy"])

    def test_members_without_an_address(self):
        self.CLUSTER += 'fence_after = "2s"\n'
        self.start_etcd()
        self.configure(self.marked("a", "n1"))
        self.members = {node: self.member(node) for node in self.ports}
        self.until(lambda: "n1 and n2 have no" in self.ha("status").stdout, "both members")
        self.assertIn("fence_after needs the peers' channel", self.warnings())
        self.assertIn("would stop all services: no daemon has a --peer-address", self.said("status"))
        self.terminate(self.members["n1"])
        self.peer("n1")
        self.until(lambda: "n2 has no peer address, so a loss" in self.warnings(), "a warning")
        self.assertIs(self.status()["outlives_store"], False)
        self.terminate(self.members["n2"])
        self.peer("n2")
        self.await_outlook(True)
        self.assertNotIn("peer", self.warnings())
