"""What agents ask of Pacemaker's tools, on one node."""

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
        self.env["SHELL"] = "/bin/sh"
        self.env["HA_SBIN_DIR"] = str(self.folder / "sbin")
        self.write("app.base.start", 'export -p >"$T/new"; mv "$T/new" "$T/variables"; echo >"$T/done"')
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
        self.check([("crm_attribute --type rsc_defaults --name a -v b", 3), ("crm_mon -1", 3),
                    ("cibadmin -C -o constraints -X x", 3), ("cibadmin -Q -o constraints", 3),
                    ("crm_resource -r other.one -g a", 3), ("crm_resource -r app.base -B", 3),
                    ("crm_ticket -t a", 3),
                    ("crm_attribute -t nodes -z -n cpu -v 2", 3), ("crm_master -N other -l reboot -v 1", 105),
                    ("crm_attribute -l reboot -n a -v value++", 3), ("crm_node -R solo", 3),
                    ("crm_attribute -l reboot -N other -n a -G", 105), ("crm_attribute -l reboot -v 1", 64),
                    ("attrd_updater -n a -U", 64), ("attrd_updater -n a -U $(printf '\\377')", 64),
                    (f"attrd_updater -n a -U {'x' * 17000}", 64), ("crm_node", 64),
                    ("crm_node -n stray", 64), ("crm_master --update", 64), ("crm_node --remove=solo", 3),
                    ("OCF_RESOURCE_INSTANCE= crm_master -v 1", 64), ("OCF_HA_NODE_DIR= crm_node -n", 102)])

    def test_an_unanswered_call_stands_in_the_log_and_in_status(self):
        def warnings():
            return [each["why"] for each in self.status()["warnings"] if "cannot answer" in each["why"]]
        self.check([("crm_resource -r app.base --fail=hunter2 -phunter2 hunter2", 3)] * 2)
        said = ("app.base on solo: its agent ocf:test:layer has called `crm_resource -r ... --fail... -p... "
                "...`, which ocf-ha cannot answer: the option --fail is not supported")
        self.until(lambda: warnings() == [said], "the warning")
        self.assertEqual(self.daemon_log().count(said), 1)
        self.assertNotIn("hunter2", self.daemon_log())
        self.said("cleanup", "app")
        self.until(lambda: not warnings(), "the warning to end")

    def test_properties_of_the_cluster(self):
        info = "crm_attribute --type crm_config --name INFO -s replication"
        self.check([(f"{info} --query -q", 105), (f"{info} -v 'n1|log|4' -q", ""),
                    ("crm_attribute -n INFO -G", "scope=crm_config  name=INFO value=n1|log|4")])
        self.terminate()
        self.check([(f"{info} --query -q", "n1|log|4"), (f"{info} -v n2", 102)])
        subprocess.run(["rm", "-r", self.run_folder], check=True)
        self.serve(BASE)
        self.await_running("app.base")
        self.until(lambda: self.as_agent(f"{info} --query -q").stdout == "n1|log|4\n", "the property")
        self.check([(f"{info} -D", ""), (f"{info} --query -q", 105)])

    def test_resources(self):
        self.await_service("app", running=True)
        self.check([("crm_resource -r app.base --locate", "resource app.base is running on: solo"),
                    ("crm_resource -r app.base -WQ", "solo"), ("crm_resource -r app.none -W", 105),
                    ("crm_resource -r app.base -g at", "/srv"), ("crm_resource -r app.base -m -g none", ""),
                    ("crm_resource --resource app.base --meta --get-parameter on-node", "solo"),
                    ("crm_resource -B -r app.base -N other", 105),
                    ("crm_resource -B -r app.base -N solo -Q", ""),
                    ("crm_attribute -N solo -n ban-app.base -Gq", "true"),
                    ("crm_resource -U -r app.base", ""), ("crm_attribute -N solo -n ban-app.base -Gq", 105)])

    @needs(STOCK_AGENTS / "heartbeat/redis")
    def test_the_agents_library_reaches_crm_mon(self):
        self.await_service("app", running=True)
        self.check([("OCF_ROOT=/usr/lib/ocf; . $OCF_ROOT/lib/heartbeat/ocf-shellfuncs; "
                     "crm_mon_no_validation -1X | grep -c 'app.base.*role=.Started. active=.true'", "1")])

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


@needs("/usr/sbin/cibadmin", "/usr/sbin/crm_mon", "xmllint")
class BesidePacemaker(DaemonCase):
    """Pacemaker's own tools read our CIB from a file, and must answer as ours do."""

    def test_the_answers_are_the_same(self):
        self.write("app.base.start", 'export -p >"$T/variables"; echo >"$T/done"')
        self.serve('[node.solo]\nattributes = { site = "hall" }\n' + BASE)
        self.line_in("done")

        def run(command):
            done = self.call("sh", "-c", f". ./variables; {command}")
            return done.returncode, done.stdout
        self.assertEqual(run("""attrd_updater -n a -U 'x "<&'; attrd_updater -n b -U 2
                                crm_attribute -n c -v 3; cibadmin -Q >cib.xml"""), (0, ""))
        node = ("| xmllint --xpath '//nodes/node/@*"
                "[contains(\"name id online standby unclean type\", name())]' -")
        for command in ["cibadmin -Q -o status", "cibadmin -Q --xpath //nvpair", "cibadmin -Q -A //none",
                        "cibadmin -Q --xpath '//['", "cibadmin -Q --xpath //node/@uname",
                        "cibadmin -Q --xpath \"//node_state[@crmd='online']//nvpair[@name='a']\"",
                        "crm_attribute -N solo -l reboot -n a -G", "crm_attribute -N SOLO -n site -Gq",
                        "crm_attribute -N solo -n a -Gq", "crm_attribute -N none -n a -v 1",
                        "crm_attribute -t crm_config -n c -G", "crm_attribute -n none -Gq -d 5",
                        f"crm_mon -1X {node}", f"crm_mon -1 --output-as=xml {node}",
                        "crm_mon -1X | xmllint --xpath //node_attributes -"]:
            with self.subTest(command):
                self.assertEqual(run(command), run(f"CIB_file=cib.xml /usr/sbin/{command}"))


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
