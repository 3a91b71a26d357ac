"""`ocf-ha rolling` on the rig."""

import subprocess
import sys

from ha.rigging import ClusterCase, room, settings

# Like `ssh NODE reboot`: it may end with 255, and before the node goes down.
REBOOT = f"""#!{sys.executable} -IS
import os, socket, sys, time
node = sys.argv[1]
assert node == os.environ["OCF_HA_ROLLING_NODE"]
with open("/run/rig/reboots", "a") as reboots:
    print(node, file=reboots)
while os.path.exists("/run/rig/hold"):
    time.sleep(0.1)
if os.fork():
    sys.exit(255 if node == "n2" else 0)
os.setsid()
os.closerange(0, 3)
time.sleep(1)
for order in b"off", b"on":
    with socket.socket(socket.AF_UNIX) as board:
        board.connect(f"/run/rig/{{node}}/power")
        board.sendall(order)
        board.recv(64)
"""

STOCK_AGENTS = "/usr/lib/ocf/resource.d/heartbeat"


class Rolling(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=10)

    def setUp(self):
        super().setUp()
        (self.rig.folder / "bin/reboot-node").write_text(REBOOT)
        (self.rig.folder / "bin/reboot-node").chmod(0o755)
        (self.rig.folder / "reboots").write_text("")
        for node in settings.NODES:
            (self.rig.folder / node / "disk/has-own-boot-id").touch()
        self.rig.until(lambda: self.rig.ocf_ha("check").returncode == 0, "the check to pass")

    def words(self, *words):
        return ["/run/rig/build/bin/ocf-ha", "rolling", "--etcd", self.rig.endpoints(), *words]

    def roll(self, *words, status=0, node=""):
        done = self.rig.attempt(*self.words(*words), node=node)
        if done.returncode != status:
            raise self.rig.failure(f"rolling gave {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def begin(self, *words):
        rolling = subprocess.Popen([*self.rig.enter, *self.words(*words)], env=self.rig.env, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.addCleanup(rolling.stdout.close)
        self.addCleanup(rolling.wait)
        self.addCleanup(rolling.kill)
        return rolling

    def reboots(self):
        return self.rig.read("reboots").split()

    def modes(self):
        return {node["name"]: node["mode"] for node in self.rig.status()["nodes"]}

    def test_it_restarts_all_three_nodes(self):
        self.assertIn("n1: drain it, run `reboot-node n1`", self.roll("--dry-run", "--", "reboot-node", "{}"))
        self.assertEqual(self.reboots(), [])
        earlier, master = len(self.rig.steps()), self.rig.master()
        self.roll("--must-reboot", "--", "reboot-node", "{}")
        self.assertCountEqual(self.reboots(), settings.NODES)
        self.assertEqual(self.reboots()[-1], master)
        switches = [step for step in self.rig.steps()[earlier:] if step.resource == "board"]
        self.assertEqual([(step.node, step.action) for step in switches],
                         [(node, action) for node in self.reboots() for action in ("off", "on")])
        for step in switches:
            self.assertEqual([run for run in self.rig.runs()
                              if run.node == step.node and run.began <= step.time <= run.ended + 0.5], [])
        self.assertEqual(set(self.modes().values()), {"active"})
        self.assertIn("no run to resume", self.roll("--resume", "--", "true", status=1))

    def test_it_stops_when_a_check_fails_midway_and_resumes_on_another_host(self):
        first, second, third = sorted(settings.NODES, key=lambda node: node != self.active)
        (self.rig.folder / "hold").touch()
        rolling = self.begin("--nodes", f"{first},{second},{third}", "--", "reboot-node", "{}")
        self.rig.until(self.reboots, "the first reboot", pause=0.05)
        self.assertIn("is rolling this cluster", self.roll("--", "true", status=1))
        broken = third if self.rig.last_write().node == second else second
        self.rig.run("mount", "-t", "tmpfs", "none", STOCK_AGENTS, node=broken)
        (self.rig.folder / "hold").unlink()
        said = rolling.communicate(timeout=room.PATIENCE)[0]
        self.assertEqual(rolling.returncode, 1, said)
        self.assertRegex(said, f"stopped at {first}: the check fails .* {broken} cannot run ocf:heartbeat")
        self.assertEqual(self.reboots(), [first])

        self.rig.run("umount", STOCK_AGENTS, node=broken)
        self.assertIn("had another command", self.roll("--", "true", status=1))
        said = self.roll("--resume", "--", "sh", "-c", "exit 3", status=1, node=first)
        self.assertIn(f"stopped at {second}, which is left in maintenance: the command exited with 3", said)
        self.roll("--resume", "--", "reboot-node", "{}", node=first)
        self.assertEqual(self.reboots(), [first, second, third])
        self.assertEqual(set(self.modes().values()), {"active"})

    def test_an_interruption_a_command_that_restarts_nothing_and_a_node_in_maintenance(self):
        self.rig.command("maintenance", "on", "n3", "--wait")
        words = ("--nodes", "n3", "--", "sh", "-c", "echo {} >>/run/rig/reboots; echo $PPID >/run/rig/pid")
        rolling = self.begin(*words)
        while "waiting for its return" not in (line := rolling.stdout.readline()):
            self.assertTrue(line)
        self.rig.run("kill", self.rig.read("pid").strip())
        self.assertIn("stopped at n3, which is left in maintenance: interrupted", rolling.stdout.read())
        said = self.roll(*words)
        self.assertIn("Resuming at n3", said)
        self.assertIn("its daemon has run on", said)
        self.assertEqual(self.reboots(), ["n3"])
        self.assertEqual(self.modes()["n3"], "maintenance")
        self.rig.command("maintenance", "off", "n3", "--wait")

    def test_time_outs_and_a_new_beginning(self):
        first, second = [node for node in settings.NODES if node != self.active]
        note = ("sh", "-c", "echo {} >>/run/rig/reboots")
        said = self.roll("--nodes", first, "--must-reboot", "--timeout", "5s", "--", *note, status=1)
        self.assertIn(f"{first}, which is left in maintenance: it has not rebooted within 5s", said)

        # The node that was left drained comes first, although it is named last.
        (self.rig.folder / "hold").touch()
        rolling = self.begin("--anew", "--nodes", f"{second},{first}", "--timeout", "5s", "--", "sh", "-c",
                             "echo {} >>/run/rig/reboots; while [ -e /run/rig/hold ]; do sleep 0.1; done")
        self.rig.until(lambda: len(self.reboots()) == 2, "the second command", pause=0.05)
        self.rig.power_off(first)
        (self.rig.folder / "hold").unlink()
        said = rolling.communicate(timeout=room.PATIENCE)[0]
        self.assertEqual(rolling.returncode, 1, said)
        self.assertIn("it has not returned within 5s", said)
        self.assertEqual(self.reboots(), [first, first])
        self.assertEqual(self.modes()[second], "active")
        self.rig.power_on(first)
        self.rig.command("maintenance", "off", first)
