"""What agents ask of crm_attribute, crm_master, attrd_updater and crm_node."""

import os
import shutil
import subprocess

from ha.daemons import DaemonCase
from ha.one_node import OCF_HA, layer, resource
from support import STOCK_AGENTS, needs

BASE = layer("app.base", "/srv")


class Calls(DaemonCase):
    def setUp(self):
        super().setUp()
        self.write("sbin/helper", "#!/bin/sh\necho helped\n", 0o755)
        self.write("sbin/crm_node", "#!/bin/sh\necho Pacemaker\n", 0o755)
        self.env["HA_SBIN_DIR"] = str(self.folder / "sbin")
        self.write("app.base.start", 'export -p >"$T/variables"; echo >"$T/done"')
        self.serve(BASE)
        self.line_in("done")

    def as_agent(self, command):
        return self.call("sh", "-c", f". ./variables; {command}")

    def check(self, table):
        for command, expected in table:
            done = self.as_agent(command)
            self.assertEqual(done.stdout.strip() if done.returncode == 0 else done.returncode, expected,
                             f"{command}: {done.stderr}")
            self.assertEqual("compatibility tool): " in done.stderr, done.returncode != 0, command)

    def test_scores_in_every_spelling(self):
        query = "crm_master -q -l reboot -G"
        self.check([(query, 105),
                    ('"$HA_SBIN_DIR/crm_master" -Q -l reboot -v 10000', ""), (query, "10000"),
                    ("crm_attribute --promotion -v 5", ""), (query, "5"),
                    ("crm_attribute -p -v -INFINITY", ""), (query, "-INFINITY"),
                    ("crm_attribute --promotion --update=7 -N solo", ""), (query, "7"),
                    ("crm_attribute -l reboot -n master-app.base -G",
                     "scope=status  name=master-app.base value=7"),
                    ("crm_attribute -p other:1 -v2", ""), ("crm_master -r other -Gq -lreboot", "2"),
                    ("crm_master -l reboot -D", ""), (query, 105), ("crm_attribute -p -D", ""),
                    ("crm_attribute '' --promotion db -v 3 ''", ""), ("crm_attribute -qpdb -G", "3")])

    def test_attributes_and_nodes(self):
        self.check([("attrd_updater -n ping -B 'a b' -d 5s", ""),
                    ("attrd_updater --query -n ping -N solo", 'name="ping" host="solo" value="a b"'),
                    ("attrd_updater -QA -n ping", 'name="ping" host="solo" value="a b"'),
                    ("attrd_updater -n ping --update-delay --delay 0", ""),
                    ("crm_attribute -N $(uname -n) -l reboot --name ping --quiet", "a b"),
                    ("crm_attribute -N solo -n ping -G", 105),
                    ("crm_attribute -t nodes -n ping -Gq -d none", "none"),
                    ("attrd_updater -D -S state -n ping", ""), ("attrd_updater -Q -n ping", 105),
                    ("crm_node -n", "solo"), ("crm_node -i", "1"), ("crm_node --list", "1 solo member"),
                    ("crm_node -p", "solo"), ("crm_node -q", "1")])

    def test_what_is_not_supported_fails(self):
        self.check([("crm_attribute --type crm_config --name a -v b", 3), ("crm_attribute -n a -v b", 3),
                    ("crm_attribute -t nodes -z -n cpu -v 2", 3), ("crm_master -N other -l reboot -v 1", 3),
                    ("crm_attribute -l reboot -n a -v value++", 3), ("crm_node -R solo", 3),
                    ("crm_attribute -l reboot -N other -n a -G", 105), ("crm_attribute -l reboot -v 1", 64),
                    ("attrd_updater -n a -U", 64), ("attrd_updater -n a -U $(printf '\\377')", 64),
                    (f"attrd_updater -n a -U {'x' * 17000}", 64), ("crm_node", 64),
                    ("crm_node -n stray", 64), ("crm_master --update", 64), ("crm_node --remove=solo", 3),
                    ("OCF_RESOURCE_INSTANCE= crm_master -v 1", 64), ("OCF_HA_NODE_DIR= crm_node -n", 102)])

    def test_other_programs_stay_in_reach(self):
        self.check([('"$HA_SBIN_DIR/helper"', "helped"), ('"$HA_SBIN_DIR/crm_node" -n', "solo"),
                    ('readlink "$(command -v attrd_updater)"', os.path.realpath(OCF_HA) + "-compat")])
        self.write("sbin/newer", "#!/bin/sh\necho found\n", 0o755)
        self.write("new.one.start", '"$HA_SBIN_DIR/newer" >"$T/newer"')
        self.apply(BASE + layer("new.one", "/opt"))
        self.assertEqual(self.line_in("newer"), "found")

    def test_lifetimes_and_calls_without_a_daemon(self):
        self.terminate()
        self.check([("crm_attribute -l forever -n kept -v 1", ""),
                    ("crm_attribute -l reboot -n lost -v 2", "")])
        self.serve(BASE)
        self.check([("crm_attribute -l reboot -n lost -Gq", "2")])
        self.terminate()
        subprocess.run(["rm", "-r", self.run_folder], check=True)
        self.serve(BASE)
        self.check([("crm_attribute -l forever -n kept -Gq", "1"),
                    ("crm_attribute -l reboot -n lost -Gq", 105)])

    def test_calls_at_once_lose_nothing(self):
        self.as_agent("for n in $(seq 20); do attrd_updater -n a$n -U $n & done; wait")
        done = self.as_agent("for n in $(seq 20); do crm_attribute -l reboot -n a$n -Gq; done")
        self.assertEqual(done.stdout.split(), [str(n) for n in range(1, 21)])


class Installation(DaemonCase):
    def test_the_program_wants_a_tools_name(self):
        self.assertExits(self.call(f"{OCF_HA}-compat", "-n"), 64, "one of: attrd_updater crm_attribute")

    def test_a_daemon_without_it_says_so_and_runs_on(self):
        copy = shutil.copy(OCF_HA, self.folder)
        self.prefix = ["sh", "-c", f'shift; exec {copy} "$@"', "sh"]
        self.write("app.base.start", 'export -p >"$T/variables"')
        self.serve(BASE)
        self.await_running("app.base")
        complaint = f"cannot run {copy}-compat: No such file or directory"
        self.assertEqual([line.split(". ")[0] for line in self.errors()], [complaint])
        self.assertExits(self.call("sh", "-c", ". ./variables; crm_node -n"), 1, complaint)
        shutil.copy(f"{OCF_HA}-compat", self.folder)
        self.assertEqual(self.call("sh", "-c", ". ./variables; crm_node -n").stdout, "solo\n")


class Promotion(DaemonCase):
    PROMOTABLE = "[service.db]\npromotable = true\n"

    def await_role(self, role):
        self.await_service("db", copies=[{"node": "solo", "role": role}])

    @needs(STOCK_AGENTS / "pacemaker/Stateful")
    def test_the_stock_stateful(self):
        del self.env["OCF_ROOT"]
        state = self.folder / "stateful"
        text = self.PROMOTABLE + resource("db.copy", "ocf:pacemaker:Stateful", state=state)
        self.serve(text)
        self.await_role("promoted")
        self.assertEqual(state.read_text().strip(), "Promoted")
        self.kill(self.daemon)
        written = state.stat().st_mtime_ns
        self.serve(text)
        self.await_role("promoted")
        self.assertEqual(state.stat().st_mtime_ns, written)
        self.said("stop", "db", "--wait")
        self.assertFalse(state.exists())
        self.assertEqual(self.errors(), [])

    def test_our_replica_carries_a_service(self):
        folder = self.folder / "replica"
        self.serve(self.PROMOTABLE + resource("db.copy", "ocf:ocfkit:replica", directory=folder)
                   + '[service.app]\nneeds = ["db:promoted"]\n'
                   + resource("app.file", "ocf:ocfkit:marker", file=folder / "data/file"))
        self.await_service("app", running=True)
        self.assertEqual((folder / "role").read_text(), "promoted\n")
        self.assertTrue((folder / "data/file").exists())

    def test_a_score_that_comes_between_actions_counts(self):
        self.write("db.copy.start", 'crm_master -l reboot -v -INFINITY; export -p >"$T/variables"')
        self.serve(self.PROMOTABLE + resource("db.copy", self.layer, interval="1h", at="/srv", disk="d"))
        self.await_role("running")
        self.await_service("db", cause="no-promotable-copy")
        self.assertEqual(self.log(), ["start db.copy"])
        self.assertExits(self.call("sh", "-c", ". ./variables; crm_master -l reboot -v 1"), 0)
        self.await_role("promoted")
