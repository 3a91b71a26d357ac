"""ocf-ha runs the stock Filesystem and IPaddr2 agents, inside fresh namespaces."""

import signal
import subprocess
from pathlib import Path

from ha.one_node import OneNodeCase, resource
from run.test_stock_races import UNSHARE
from support import STOCK_AGENTS, needs

FILESYSTEM = "ocf:heartbeat:Filesystem"

# It notes when each action begins and ends, so that the order is not taken from the daemon's word.
WITNESS = """#!/bin/sh
note() {{ case $2 in start | stop) echo "$1$2 ${{OCF_RESOURCE_INSTANCE#*.}}" >>{folder}/log ;; esac; }}
note "" "$1"
OCF_ROOT=/usr/lib/ocf {agent} "$@"
code=$?
[ "$1" != monitor ] || echo "$OCF_RESOURCE_INSTANCE" >>{folder}/monitors
note "end of " "$1"
exit $code
"""

WORLD = """set -eu
mount -t tmpfs -o mode=755 run /run
mkdir disk && mount -t tmpfs disk disk && mkdir disk/data disk/share disk/moved
ip link add test0 type veth peer name test1 && ip link set test0 up && ip link set test1 up
echo ready
while :; do sleep 600 & wait; done
"""


def one_by_one(*actions):
    return [line for action in actions for line in (action, f"end of {action}")]


@needs("unshare", "nsenter", "findmnt", "fuser", "ip", STOCK_AGENTS / "heartbeat/Filesystem",
       STOCK_AGENTS / "heartbeat/IPaddr2")
class StockCase(OneNodeCase):
    def setUp(self):
        super().setUp()
        self.env["MODPROBE"] = "true"
        for name in "Filesystem", "IPaddr2":
            text = WITNESS.format(folder=self.folder, agent=STOCK_AGENTS / "heartbeat" / name)
            self.write(f"ocf/resource.d/heartbeat/{name}", text, 0o755)
        if (probe := self.call(*UNSHARE, "true")).returncode != 0:
            self.skipTest(f"no namespaces: {probe.stderr.strip()}")
        world = subprocess.Popen([*UNSHARE, "sh", "-c", WORLD], cwd=self.folder, stdout=subprocess.PIPE)
        self.addCleanup(world.communicate)
        self.addCleanup(world.kill)
        self.assertEqual(world.stdout.readline(), b"ready\n")
        (first,) = Path(f"/proc/{world.pid}/task/{world.pid}/children").read_text().split()
        user = ["--user", "--preserve-credentials"] if "--user" in UNSHARE else []
        self.prefix = ["nsenter", "--target", first, *user, "--mount", "--pid", "--net", "--wd"]
        self.disk = self.folder / "disk"

    def shell(self, script):
        done = self.call(*self.prefix, "sh", "-ec", script)
        self.assertExits(done, 0)
        return done.stdout


class StockStack(StockCase):
    def stack(self, share="share", ip="192.0.2.10"):
        """Written from the top down."""
        return (
            resource("files.address", "ocf:heartbeat:IPaddr2", 'after = ["share"]', "500ms",
                     ip=ip, nic="test0", cidr_netmask=24)
            + resource("files.share", FILESYSTEM, "", "500ms", device=self.disk / "data", fstype="none",
                       directory=self.disk / share, options="bind", force_unmount="safe")
            + resource("files.data", FILESYSTEM, "", "500ms", device="volume", fstype="tmpfs",
                       directory=self.disk / "data", force_unmount="safe"))

    def world(self):
        """The mounts with their sources, and the addresses."""
        mounts = [line.split() for line in self.shell("findmnt -rn -o TARGET,SOURCE").splitlines()]
        found = [f"{Path(at).name} from {source}" for at, source in mounts if Path(at).parent == self.disk]
        addresses = self.shell("ip -o -4 addr show test0").splitlines()
        return sorted(found) + [line.split()[3] for line in addresses]

    def assertDoes(self, *actions):
        """The agents have done these since the last look, each after the one before has ended."""
        self.until(lambda: f"end of {actions[-1]}" in (self.folder / "log").read_text(), actions[-1])
        self.await_service("files", running=True, why=None)
        self.assertEqual(self.log(), one_by_one(*actions), self.daemon_log())

    def test_a_stack_from_its_start_to_its_stop(self):
        whole = ["data from volume", "share from volume", "192.0.2.10/24"]
        self.bring_up(self.stack())
        self.assertDoes("start data", "start share", "start address")
        self.assertEqual(self.world(), whole)

        self.shell("echo kept >disk/share/file; umount --lazy disk/share")
        self.assertDoes("stop address", "stop share", "start share", "start address")
        self.assertEqual(self.world(), whole)
        self.assertEqual(self.shell("cat disk/share/file"), "kept\n")

        self.end_daemon()
        self.write("monitors", "")
        self.launch()
        self.until(lambda: (self.folder / "monitors").read_text().count("files.address") > 1, "monitors")
        self.await_service("files", running=True, why=None)
        self.assertEqual(self.log(), [])
        self.assertEqual(self.shell("cat disk/share/file"), "kept\n")

        self.assertEqual(self.end_daemon(signal.SIGINT), 0, self.daemon_log())
        self.assertEqual(self.log(), one_by_one("stop address", "stop share", "stop data"))
        self.assertEqual(self.world(), [])

    def test_a_lost_true_mount_is_repaired_only_when_its_bind_is_gone(self):
        self.bring_up(self.stack())
        self.log()
        self.shell("umount --lazy disk/data")
        self.assertDoes("stop address", "stop share", "stop data",
                        "start data", "start share", "start address")
        self.assertEqual(self.shell("echo new >disk/data/file; cat disk/share/file"), "new\n")

    def test_apply_stops_what_changes_by_its_old_parameters(self):
        self.bring_up(self.stack())
        self.shell("echo kept >disk/share/file")
        self.log()
        self.assertEqual(self.apply(self.stack(ip="192.0.2.11")),
                         ["restart files.address ip changes", "Configuration 2 is stored."])
        self.assertDoes("stop address", "start address")
        self.assertEqual(self.world(), ["data from volume", "share from volume", "192.0.2.11/24"])

        self.assertEqual(self.apply(self.stack("moved", "192.0.2.11"), "--wait")[:2],
                         ["restart files.share directory changes",
                          "restart files.address it lies on files.share, which restarts"])
        self.assertEqual(self.world(), ["data from volume", "moved from volume", "192.0.2.11/24"])
        self.assertDoes("stop address", "stop share", "start share", "start address")
        self.assertEqual(self.shell("cat disk/moved/file"), "kept\n")

    def test_an_unsafe_file_starts_nothing(self):
        twin = resource("other.twin", FILESYSTEM, device="other", fstype="tmpfs",
                        directory=f"{self.disk}//data/")
        done = self.ha("run", self.configure(self.stack() + twin))
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout + done.stderr, r"ha\.toml:\d+.*\[duplicate-instance\]")
        self.assertEqual((self.log(), self.world()), ([], []))
