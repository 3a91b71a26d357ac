"""A lone daemon that is killed, or whose disk fails it."""

import os
import random
import subprocess
import time
import unittest

from ha.daemons import DaemonCase
from ha.one_node import layer
from run.test_stock_races import UNSHARE
from support import needs

NAMES = ("app.base", "app.middle", "app.top")
SEED = int(os.environ.get("OCFKIT_SEED", random.randrange(1 << 32)))
KILLS = int(os.environ.get("OCFKIT_KILLS", 25))

# Each action takes a while, and notes whatever would harm a real stack.
STRICT = """harm() {{ echo "$N $*" >>"$T/harm"; }}
mkdir "$T/$N.busy" || harm "$1 overlaps another action"
trap 'rmdir "$T/$N.busy"' EXIT
echo >"$T/acting"
case $1 in
start) [ ! -e "$S" ] || harm "is started twice"
       [ -z "{lower}" ] || [ -s "$T/{lower}.state" ] || harm "starts without its lower"
       echo "$OCF_RESKEY_disk" >"$T/$N.disk"; sleep 0.04 ;;
stop)  [ ! -e "$S" ] || [ ! -e "$T/{upper}.state" ] || harm "stops beneath its upper"
       [ ! -e "$S" ] || [ "$(cat "$T/$N.disk")" = "$OCF_RESKEY_disk" ] || harm "stops by other parameters"
       sleep 0.04 ;;
esac"""


def stack(disk="first"):
    return layer("app.top", "/srv/a/b") + layer("app.middle", "/srv/a") + layer("app.base", "/srv", disk=disk)


class Kills(DaemonCase):
    def setUp(self):
        super().setUp()
        for lower, name, upper in zip(("", *NAMES), NAMES, (*NAMES[1:], "none")):
            for action in ("start", "stop", "monitor"):
                self.write(f"{name}.{action}", STRICT.format(lower=lower, upper=upper))
        self.write("harm", "")

    def settle(self, disk):
        self.serve(stack(disk))
        self.apply(stack(disk), "--wait")
        self.await_running(*NAMES)
        self.assertEqual((self.folder / "harm").read_text(), "", f"OCFKIT_SEED={SEED}")
        self.assertEqual(self.line_in("app.base.disk"), disk, f"OCFKIT_SEED={SEED}")

    def kill_soon(self, dice, disk):
        """Kills it during its start, or else once it has begun some action."""
        self.configure(stack(disk))
        self.write("acting", "")
        self.start()
        if dice.random() < 0.8:
            self.line_in("acting")
        time.sleep(dice.uniform(0, 0.3))
        self.assertIsNone(self.daemon.poll(), self.daemon.said())
        self.kill(self.daemon)

    def test_each_resource_starts_once(self):
        dice = random.Random(SEED)
        for _ in range(KILLS // 3):
            self.kill_soon(dice, "first")
        self.settle("first")
        self.assertEqual(self.log(), [f"start {name}" for name in NAMES], f"OCFKIT_SEED={SEED}")

    def test_changes_keep_the_stack_whole(self):
        dice = random.Random(SEED)
        disk = "0"
        for turn in range(KILLS):
            disk = str(turn) if dice.random() < 0.4 else disk
            self.kill_soon(dice, disk)
        self.settle(disk)

    def test_a_change_on_top_of_an_unfinished_one(self):
        self.settle("first")
        self.kill(self.daemon)
        self.write("app.top.stop", 'echo >"$T/began"; pause go')
        self.serve(stack("second"))
        self.line_in("began")
        self.kill(self.daemon)
        self.write("app.base.monitor", 'echo >"$T/probed-$OCF_RESKEY_disk"')
        self.serve(stack("third"))
        self.line_in("probed-first")
        self.release()
        self.until(lambda: self.line_in("app.base.disk") == "third", "the change")
        self.await_running(*NAMES)
        self.assertEqual((self.folder / "harm").read_text(), "")

    def test_an_action_that_outlives_its_daemon_is_waited_for(self):
        self.write("app.middle.start", 'echo >"$T/began"; pause go')
        self.serve(stack())
        self.line_in("began")
        self.kill(self.daemon)
        claims = len(self.claims())
        self.serve(stack())
        self.until(lambda: len(self.claims()) > claims, "the probe to queue")
        self.release()
        self.await_running(*NAMES)
        self.assertEqual(self.log(), [f"start {name}" for name in NAMES])


class MissingAgent(DaemonCase):
    def test_what_it_started_does_not_count_as_stopped(self):
        self.serve(stack())
        self.apply(stack(), "--wait")
        self.kill(self.daemon)
        agent = self.folder / "ocf/resource.d/test/layer"
        agent.rename(self.folder / "away")
        self.serve(stack())
        self.assertIn("was last active on this node", self.await_service("app", state="error")["why"])
        self.assertEqual(self.running(), sorted(NAMES))

        (self.folder / "away").rename(agent)
        self.said("disable", "app")
        self.await_running()


class DamagedStore(DaemonCase):
    def damage(self):
        with (self.folder / "store/store.db").open("r+b") as store:
            store.write(b"garbage " * 2000)

    def test_it_stops_no_service_and_the_remedy_works(self):
        self.serve(stack())
        self.apply(stack(), "--wait")
        self.log()
        self.damage()
        self.await_log("is damaged")
        self.await_monitor("app.top")
        (self.folder / "app.top.state").unlink()
        self.await_running(*NAMES)
        self.assertEqual(len([line for line in self.errors() if "store" in line]), 1, self.daemon.said())
        self.terminate()
        self.assertEqual(self.log(), ["stop app.top", "start app.top"])

        refused = self.ha("run", "ha.toml")
        self.assertExits(refused, 1, "is damaged", "No service was touched", "store.db away")
        (self.folder / "store/store.db").rename(self.folder / "damaged.db")
        self.serve(stack())
        self.await_monitor("app.top")
        self.await_service("app", running=True)
        self.assertEqual(self.log(), [])


@needs("unshare", "nsenter")
class FullDisk(DaemonCase):
    def setUp(self):
        super().setUp()
        (self.folder / "store").mkdir()
        script = "mount -t tmpfs -o size=1m,mode=700 small store && echo ready && read -r _"
        private = [word for word in UNSHARE if word in ("unshare", "--user", "--map-root-user", "--mount")]
        holder = subprocess.Popen([*private, "sh", "-c", script], stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, cwd=self.folder)
        self.addCleanup(holder.communicate)
        if not holder.stdout.readline():
            raise unittest.SkipTest("no mount namespaces")
        user = ["--user", "--preserve-credentials"] if "--user" in private else []
        self.prefix = ["nsenter", f"--target={holder.pid}", *user, "--mount", "--wd"]

    def fill(self):
        self.assertExits(self.call(*self.prefix, "sh", "-c", "cat /dev/zero >>store/filler"), 1, "No space")

    def test_it_stops_no_service(self):
        self.serve(stack())
        self.apply(stack(), "--wait")
        self.log()
        self.until(lambda: "app.top" in self.said("events"), "the history")
        self.fill()
        (self.folder / "app.top.state").unlink()
        self.await_log("its disk is full")
        self.await_running(*NAMES)
        self.await_monitor("app.top")
        self.assertEqual(len([line for line in self.errors() if "store" in line]), 1, self.daemon.said())

        self.kill(self.daemon)
        self.serve(stack("second"))
        self.await_log("the stored configuration counts, since ha.toml cannot be stored")
        self.await_monitor("app.top")
        self.assertEqual(self.log(), ["stop app.top", "start app.top"])
        self.call(*self.prefix, "rm", "store/filler")
        self.await_log("the store works again")
        self.await_service("app", running=True)
        self.assertEqual(self.log(), [])
