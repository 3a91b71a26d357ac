"""`ocf-ha apply` on one node: it does what it says, and no more."""

import subprocess

from ha.one_node import OCF_HA, OneNodeCase, layer
from run.layers import LAYER, PARAMETERS, PROFILE

BASE = layer("app.base", "/srv")
TOP = layer("app.top", "/srv/a/top")
SIDE = layer("side.only", "/opt")
ALL = TOP + BASE + SIDE
DRY = "Nothing is changed: this is a dry run."


class Apply(OneNodeCase):
    def check(self, text, shown, done):
        """A dry run and a real one show the same, and only the real one acts."""
        version = self.status()["configuration"]
        self.log()
        self.assertEqual(self.apply(text, "--dry-run"), [*shown, DRY])
        self.assertEqual(self.status()["configuration"], version)
        self.assertEqual(self.apply(text, "--wait")[:-1], [*shown, f"Configuration {version + 1} is stored."])
        self.assertEqual(self.log(), done, self.daemon_log())

    def test_resources_come_and_go(self):
        self.bring_up(ALL)
        self.check(ALL + layer("app.middle", "/srv/a"),
                   ["start app.middle it is new",
                    "restart app.top it now lies on app.middle, which must start first",
                    "set app.top starts after: app.base -> app.middle"],
                   ["stop app.top", "start app.middle", "start app.top"])
        self.check(ALL,
                   ["stop app.middle it leaves the configuration",
                    "restart app.top it lay on app.middle, which stops",
                    "set app.top starts after: app.middle -> app.base"],
                   ["stop app.top", "stop app.middle", "start app.top"])
        self.check(SIDE, [f"stop app.{name} it leaves the configuration" for name in ("top", "base")],
                   ["stop app.top", "stop app.base"])
        self.assertEqual([service["name"] for service in self.status()["services"]], ["side"])

    def test_a_changed_lower_restarts_what_lies_on_it(self):
        self.bring_up(ALL)
        self.write("app.base.stop", 'echo "$OCF_RESKEY_disk" >"$T/stopped-with"')
        self.check(TOP + layer("app.base", "/srv", disk="second") + SIDE,
                   ["restart app.base disk changes", "restart app.top it lies on app.base, which restarts"],
                   ["stop app.top", "stop app.base", "start app.base", "start app.top"])
        self.assertEqual(self.line_in("stopped-with"), "first")

    def test_a_reloadable_parameter_restarts_nothing(self):
        self.agent("layer", PARAMETERS.replace('"disk"', '"disk" reloadable="1"'), PROFILE)
        program = self.folder / "ocf/resource.d/test/layer"
        reload = '<actions><action name="reload-agent" timeout="91"/>'
        program.write_text(program.read_text().replace("<actions>", reload) + LAYER + "\n")
        self.write("app.base.reload-agent", 'echo "$OCF_RESKEY_disk" >"$T/reloaded-with"')
        self.bring_up(ALL)
        self.check(TOP + layer("app.base", "/srv", disk="second") + SIDE, ["reload app.base disk changes"],
                   ["reload-agent app.base"])
        self.assertEqual(self.line_in("reloaded-with"), "second")

    def test_settings_touch_no_resource(self):
        self.bring_up(ALL)
        tuned = 'fence_timeout = "30s"\n[service.app]\nmax_restart = 4\n[rule.home]\nservices = ["app"]\n'
        self.check(tuned + 'nodes = ["solo"]\n' + TOP + BASE + SIDE.replace("200ms", "1s"),
                   ["set cluster fence_timeout: 20s -> 30s", "add rule.home puts app by preference on solo",
                    "set service.app max_restart: 1 -> 4", "set side.only monitor_interval: 200ms -> 1s"], [])

    def test_the_requested_state(self):
        self.bring_up(ALL)
        self.check('[service.side]\nstate = "stopped"\n' + ALL,
                   ["stop side.only side is stopped", "set service.side state: started -> stopped"],
                   ["stop side.only"])
        self.said("stop", "app", "--wait")
        self.check(TOP + layer("app.base", "/srv", disk="second") + SIDE,
                   ["change app.base disk changes", "start side.only it is now to run",
                    "set service.side state: stopped -> started"], ["start side.only"])

    def test_the_same_text_is_no_change(self):
        self.bring_up(ALL)
        self.assertEqual(self.apply(ALL), ["That is configuration 1 already."])
        self.assertIn("configuration 1 already", self.said("apply", "-", stdin=self.CLUSTER + ALL))
        self.check("# a remark\n" + ALL, ["No resource is touched."], [])

    def test_what_is_refused_changes_nothing(self):
        self.bring_up(ALL)
        self.log()
        for text, status, phrase in [
            (self.CLUSTER + ALL + layer("side.twin", "/srv/"), 1, "[duplicate-instance]"),
            ('[cluster]\nnodes = ["solo", "duo"]\n' + ALL, 1, "several need --etcd"),
            ('[cluster]\nnodes = ["other"]\n' + ALL, 1, "drops the node solo, which still has app and side"),
            (self.CLUSTER + ALL.replace("ocf:test:layer", "ocf:test:layr", 1), 1, "not known on this host"),
            (self.CLUSTER + ALL + "[service\n", 2, "bad.toml:"),
            ("", 2, "bad.toml"),
        ]:
            with self.subTest(phrase):
                done = self.ha("apply", self.write("bad.toml", text).name)
                self.assertEqual(done.returncode, status, done.stdout + done.stderr)
                self.assertIn(phrase, done.stdout + done.stderr)
        self.assertExits(self.ha("apply", "absent.toml"), 2, "absent.toml")
        self.assertEqual((self.status()["configuration"], self.log()), (1, []))

    def test_secrets_stay_out_of_all_output(self):
        def secretive(word):
            return (f'[node.solo]\nfence_agent = "fence_dummy"\nfence_options = {{ password = "{word}" }}\n'
                    + layer("app.base", "/srv", f'meta = {{ token = "{word}" }}', password=word))
        self.bring_up(secretive("hunter"))
        self.write("app.base.start", 'echo "ocf-exit-reason:no $OCF_RESKEY_password" >&2; exit 1')
        said = "\n".join(self.apply(secretive("hunted"), "--wait", status=1))
        for change in "app.base password changes", "fence_options.password changes", "meta.token changes":
            self.assertIn(change, said)
        for words in ["status"], ["status", "--json"], ["explain", "app"], ["events"], ["events", "--json"]:
            said += self.said(*words)
        self.assertIn("no ******", said)
        self.assertNotIn("hunte", said + self.daemon_log())

    def test_of_concurrent_applies_each_gets_a_version_or_a_refusal(self):
        self.bring_up(ALL)
        files = [self.write(f"{at}.toml", f"# {at}\n{self.CLUSTER}{ALL}") for at in range(6)]
        clients = [subprocess.Popen([OCF_HA, "apply", file], env=self.env, text=True, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT) for file in files]
        endings = [(client.communicate()[0].splitlines()[-1], client.returncode) for client in clients]
        stored = sorted(line for line, status in endings if status == 0)
        self.assertEqual(stored, [f"Configuration {at + 2} is stored." for at in range(len(stored))])
        self.assertEqual(self.status()["configuration"], len(stored) + 1)
        self.assertTrue(stored)
        for line, status in endings:
            self.assertTrue(status == 0 or (status == 1 and "applied meanwhile" in line), line)

    def test_without_a_daemon_it_waits_in_the_store(self):
        self.bring_up(ALL)
        self.end_daemon()
        self.log()
        self.write("app.base.stop", 'echo "$OCF_RESKEY_disk" >"$T/stopped-with"')
        self.assertExits(self.ha("apply", self.configure(TOP + layer("app.base", "/srv", disk="second"))), 0,
                         "no daemon runs")
        self.launch()
        self.said("apply", "ha.toml", "--wait")
        self.assertEqual((self.running(), self.line_in("stopped-with")), (["app.base", "app.top"], "first"))
