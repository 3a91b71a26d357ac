"""Guarded agents and our own, under a real Pacemaker."""

import tempfile
import unittest
from pathlib import Path

from run.harness import METADATA
from run.live_cluster import OCF_RUN, LiveCluster, needs_real_root
from support import STOCK_AGENTS, needs

PLAIN = "ocf:test:traced"
GUARDED = "ocf:guarded:traced"
HOURLY = "3600000"
TIMED_OUT = "2"

# An action stays for as long as the file KEY.CALLER.ACTION exists.
AGENT = """#!/bin/sh
if [ "$1" = meta-data ]; then
    cat <<'END'
{metadata}
END
    exit 0
fi
K={folder}/$OCF_RESKEY_key
caller=${{OCF_RESKEY_caller:-pacemaker}}
echo "$caller $1 begins" >>"$K.log"
tr '\\0' '\\n' </proc/$$/environ >"$K.$1.env"
sh -c 'while [ -e "$0" ]; do sleep 0.1; done' "$K.$caller.$1" &
wait
echo "$caller $1 ends" >>"$K.log"
case $1 in
start) [ -z "$OCF_RESKEY_fault" ] || {{ echo "ocf-exit-reason:$OCF_RESKEY_fault" >&2; exit 6; }}
    touch "$K.$caller" ;;
stop) rm -f "$K.$caller" ;;
monitor) [ -e "$K.$caller" ] || exit 7 ;;
esac
"""

PARAMETERS = """<parameter name="key" unique="1"><content type="string"/></parameter>
    <parameter name="caller"><content type="string"/></parameter>
    <parameter name="fault"><content type="string"/></parameter>"""


@needs_real_root()
@needs("corosync", "pacemakerd", "cibadmin", "ip", "nsenter", STOCK_AGENTS / "heartbeat/Filesystem")
class UnderPacemaker(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="ocfkit-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        agent = cls.folder / "agents/test/traced"
        agent.parent.mkdir(parents=True)
        metadata = METADATA.format(parameters=PARAMETERS, profile="")
        agent.write_text(AGENT.format(folder=cls.folder, metadata=metadata))
        agent.chmod(0o755)
        cls.cluster = LiveCluster(cls.folder)
        cls.addClassCleanup(cls.cluster.close)
        cls.cluster.run(OCF_RUN, "guard", PLAIN, "ocf:heartbeat:Filesystem")
        cls.cluster.await_node()

    def log(self, key):
        path = self.folder / f"{key}.log"
        return path.read_text().splitlines() if path.exists() else []

    def await_log(self, key, line):
        self.cluster.until(lambda: line in self.log(key), f"'{line}' of {key}")

    def gate(self, name):
        path = self.folder / name
        path.touch()
        self.addCleanup(path.unlink, missing_ok=True)
        return path

    def hold_by_hand(self, key):
        gate = self.gate(f"{key}.hand.start")
        runner = self.cluster.spawn(OCF_RUN, "--timeout=10min", PLAIN, "start", f"key={key}", "caller=hand")
        self.addCleanup(runner.communicate)
        self.addCleanup(gate.unlink, missing_ok=True)
        self.await_log(key, "hand start begins")
        return runner, gate

    def assertSucceeds(self, name, action, interval="0"):
        result = self.cluster.result(name, action, interval)
        self.assertEqual((result["op-status"], result["rc-code"]), ("0", "0"), result)

    def test_pacemaker_waits_for_ocf_run_only_if_guarded(self):
        _, gate = self.hold_by_hand("waits")
        self.hold_by_hand("barges")
        self.cluster.add("barges", PLAIN, {"key": "barges"})
        self.assertSucceeds("barges", "start")
        self.assertIn("pacemaker start ends", self.log("barges"))
        self.assertNotIn("hand start ends", self.log("barges"))

        self.cluster.add("waits", GUARDED, {"key": "waits"})
        search = ["grep", "-r", "monitor of waits", "/run/ocfkit/claims"]
        self.cluster.until(lambda: self.cluster.attempt(*search).stdout, "the probe to queue")
        gate.unlink()
        self.assertSucceeds("waits", "start")
        self.assertEqual(self.log("waits")[:3],
                         ["hand start begins", "hand start ends", "pacemaker monitor begins"])

    def test_ocf_run_waits_for_pacemaker_only_if_guarded(self):
        for key, agent, status in ("holds", GUARDED, 75), ("holds-not", PLAIN, 7):
            gate = self.gate(f"{key}.pacemaker.start")
            self.cluster.add(key, agent, {"key": key})
            self.await_log(key, "pacemaker start begins")
            done = self.cluster.attempt(OCF_RUN, "--no-wait", PLAIN, "monitor", f"key={key}", "caller=hand")
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertEqual("hand monitor begins" in self.log(key), agent == PLAIN)
            gate.unlink()
            self.assertSucceeds(key, "start")

    def test_a_timed_out_action_leaves_no_process_and_no_lock(self):
        gate = self.gate("hangs.pacemaker.start")
        self.cluster.add("hangs", GUARDED, {"key": "hangs"}, start="5s")
        self.await_log("hangs", "pacemaker start begins")
        self.assertEqual(self.cluster.result("hangs", "start")["op-status"], TIMED_OUT)
        self.assertSucceeds("hangs", "stop")
        commands = self.cluster.attempt("sh", "-c", "cat /proc/[0-9]*/cmdline").stdout
        self.assertIn("pacemaker-execd", commands)
        self.assertNotIn(str(gate), commands)
        self.assertNotIn("pacemaker start ends", self.log("hangs"))
        self.cluster.run(OCF_RUN, "--no-wait", PLAIN, "stop", "key=hangs")

    def test_a_stop_ends_a_holder_that_does_not_let_go(self):
        self.cluster.add("urgent", GUARDED, {"key": "urgent"}, stop="15s")
        self.assertSucceeds("urgent", "monitor", HOURLY)
        runner, _ = self.hold_by_hand("urgent")
        self.cluster.disable("urgent")
        self.assertSucceeds("urgent", "stop")
        self.assertEqual(runner.wait(60), 137)
        self.assertEqual(self.log("urgent")[-3:],
                         ["hand start begins", "pacemaker stop begins", "pacemaker stop ends"])

    def test_environment_code_and_reason_are_those_of_the_plain_agent(self):
        seen = []
        for key, agent in ("twin1", PLAIN), ("twin2", GUARDED):
            self.cluster.add(key, agent, {"key": key, "fault": "no such luck", "odd-name": "a  b"})
            result = self.cluster.result(key, "start")
            self.assertEqual((result["rc-code"], result["exit-reason"]), ("6", "no such luck"))
            environment = (self.folder / f"{key}.start.env").read_text()
            seen.append(sorted(environment.replace(key, "twin").splitlines()))
        self.assertIn("OCF_RESKEY_odd-name=a  b", seen[0])
        self.assertEqual(*seen)

    def test_the_controller_s_user_can_read_the_metadata(self):
        shown = self.cluster.run("setpriv", "--reuid=hacluster", "--regid=haclient", "--clear-groups",
                                 "crm_resource", "--show-metadata", "ocf:guarded:Filesystem")
        self.assertIn('<special tag="stackable-1">', shown)

    def mount_and_unmount(self, name, agent):
        directory = f"/run/{name}"
        self.cluster.run("mkdir", directory)
        self.cluster.add(name, agent, {"device": name, "directory": directory, "fstype": "tmpfs"})
        self.assertSucceeds(name, "start")
        self.assertSucceeds(name, "monitor", HOURLY)
        self.assertEqual(self.cluster.run("findmnt", "-rno", "SOURCE,FSTYPE", directory), f"{name} tmpfs\n")
        self.cluster.disable(name)
        self.assertSucceeds(name, "stop")
        self.assertEqual(self.cluster.attempt("findmnt", directory).returncode, 1)

    def test_guarded_filesystem(self):
        self.mount_and_unmount("stock", "ocf:guarded:Filesystem")

    def test_the_stack_guard_knows_a_guarded_resource(self):
        def by_hand(action, directory):
            return self.cluster.attempt(OCF_RUN, "ocf:heartbeat:Filesystem", action, "device=none",
                                        f"directory={directory}", "fstype=tmpfs")

        self.cluster.run("mkdir", "/run/lower")
        self.assertEqual(by_hand("start", "/run/lower").returncode, 0)
        self.cluster.run("mkdir", "/run/lower/upper")
        self.cluster.add("upper", "ocf:guarded:Filesystem",
                         {"device": "none", "directory": "/run/lower/upper", "fstype": "tmpfs"})
        self.assertSucceeds("upper", "start")
        refused = by_hand("stop", "/run/lower")
        self.assertEqual(refused.returncode, 78, refused.stderr)
        self.assertIn("upper (ocf:heartbeat:Filesystem", refused.stderr)
        self.cluster.disable("upper")
        self.assertSucceeds("upper", "stop")
        self.assertEqual(by_hand("stop", "/run/lower").returncode, 0)

    def test_our_mount_agent(self):
        self.mount_and_unmount("native", "ocf:ocfkit:mount")
