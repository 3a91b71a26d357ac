"""ocf-ha's configuration."""

from support import SOURCE
from support.linting import LintCase, brief

NODES = '[cluster]\nnodes = ["n1", "n2", "n3"]\n'


def service(name, *lines):
    return "\n".join([f"[service.{name}]", *lines, ""])


def resource(name, agent="pacemaker:Dummy", more="", **params):
    values = ", ".join(f'{key} = "{value}"' for key, value in params.items())
    table = name.replace(".", ".resource.")
    return f'[service.{table}]\nagent = "ocf:{agent}"\nparams = {{ {values} }}\n{more}\n'


def mount(name, device="/dev/vg/data", directory="/srv/data", more=""):
    return resource(name, "heartbeat:Filesystem", more, device=device, directory=directory, fstype="xfs")


def bind(name, source="/srv/data/share", options="bind"):
    return resource(name, "heartbeat:Filesystem", device=source, directory="/export", fstype="none",
                    options=options, force_unmount="safe")


def rule(name, services, *lines):
    return "\n".join([f"[rule.{name}]", f"services = {services.split()}", *lines, ""])


def only_on(name, nodes):
    return rule(f"{name}-home", name, f"nodes = {nodes.split()}", "strict = true")


def dummy(name, *lines):
    return service(name, *lines) + resource(f"{name}.{name}1")


DRBD = service("disk", "promotable = true") + resource("disk.drbd", "linbit:drbd", drbd_resource="r0")
ON_DRBD = mount("db.data", "/dev/drbd/by-res/r0/0")
CROSSING = bind("app.share") + mount("db.data")
UNDECLARED = ("stack-order share data", "stack-colocation share data")
UNPROMOTED = ("stack-order data drbd", "stack-colocation data drbd")


class Stacks(LintCase):
    def test_the_examples_have_no_finding(self):
        run = self.lint(SOURCE / "examples/ha")
        self.assertEqual(run.returncode, 0)
        self.assertIn("9 files checked: 0 errors, 0 warnings", run.stdout + run.stderr)

    def test_a_need_across_services_must_be_declared(self):
        self.check_errors([
            (bind("db.share") + mount("db.data"),),
            (CROSSING, *UNDECLARED),
            (service("app", 'needs = ["db"]') + CROSSING,),
            (service("app", 'needs = ["mid"]') + dummy("mid", 'needs = ["db"]') + CROSSING,),
            (service("db", 'needs = ["app"]') + CROSSING, "stack-order share data"),
            (CROSSING + rule("r", "app db", 'affinity = "together"'), "stack-order share data"),
            (DRBD + ON_DRBD, *UNPROMOTED),
            (DRBD + service("db", 'needs = ["disk"]') + ON_DRBD, *UNPROMOTED),
            (DRBD + service("db", 'needs = ["disk:promoted"]') + ON_DRBD,),
        ], NODES)
        self.assertEqual(self.errors(CROSSING), ["stack-order share data"])

    def test_the_advice_shows_the_line_that_mends_it(self):
        text = NODES + DRBD + dummy("log") + service("db", 'needs = ["log", "disk"]') + ON_DRBD
        line = 'needs = ["log", "disk:promoted"]'
        self.assertEqual([line in finding["fix"] for finding in self.findings(text)], [True, True])
        self.assertEqual(self.findings(text.replace('needs = ["log", "disk"]', line)), [])

    def test_a_declared_need_settles_a_guess(self):
        other = DRBD.replace("disk", "other").replace("r0", "r1").replace(".drbd]", ".second]")
        bare = mount("db.data", "/dev/drbd1")
        self.assertEqual(self.errors(DRBD + other + bare), ["stack-order data drbd"])
        self.assertEqual(self.errors(DRBD + other + service("db", 'needs = ["other:promoted"]') + bare), [])

    def test_a_declared_need_is_found_among_very_many_guesses(self):
        disks = "".join(DRBD.replace("disk", f"disk{n}").replace("r0", f"r{n}") for n in range(100))
        user = service("db", 'needs = ["disk0:promoted"]') + mount("db.data", "/dev/drbd0")
        self.assertEqual(self.errors(disks + user), [])

    def test_what_uses_a_promoted_device_cannot_be_in_its_clone(self):
        found = self.findings(NODES + DRBD + ON_DRBD.replace("db.", "disk."))
        self.assertIn("unsafe-clone data", map(brief, found))
        advice = next(finding["fix"] for finding in found if finding["rule"] == "stack-order")
        self.assertIn("move data to a service that runs once", advice)

    def test_loops(self):
        self.check_errors([
            (resource("s.a", more='after = ["a"]'), "order-cycle a"),
            (resource("s.a", more='after = ["b"]') + resource("s.b", more='after = ["a"]'),
             "order-cycle a b"),
            (bind("s.share") + mount("s.data", more='after = ["share"]'), "order-cycle share data"),
            (dummy("a", 'needs = ["a"]'), "order-cycle a1"),
            (dummy("a", 'needs = ["b"]') + dummy("b", 'needs = ["a"]'), "order-cycle a1 b1"),
            (dummy("a", "clone = true", 'needs = ["b"]') + dummy("b", "clone = true", 'needs = ["a"]'),
             "order-cycle a1 b1"),
        ], NODES)

    def test_a_name_is_qualified_only_if_it_is_shared(self):
        self.check_errors([
            (mount("a.fs") + mount("b.fs", directory="/b"), "duplicate-instance a.fs b.fs"),
            (mount("a.a") + mount("b.b", "/dev/vg/b") + only_on("a", "n1") + only_on("b", "n2"),
             "duplicate-instance a b"),
            (resource("a.r") + resource("b.r"),),
        ], NODES)

    def test_clones_and_roles(self):
        stateful = service("p", "promotable = true") + resource("p.state", "pacemaker:Stateful")
        self.assertEqual(self.findings(NODES + stateful + DRBD + resource("p.plain")), [])
        self.check_errors([
            (service("s", "clone = true") + mount("s.data"), "unsafe-clone data"),
            (DRBD.replace("promotable", "clone"), "clone-options drbd"),
            (dummy("a", "promotable = true"), "invalid-role a"),
            (dummy("a", 'needs = ["b:promoted"]') + dummy("b", "clone = true"), "invalid-role a b"),
            (dummy("a", "clone = true", 'needs = ["b"]') + dummy("b"), "invalid-role a b"),
            (dummy("a", "clone = true", 'needs = ["p:promoted"]') + stateful, "invalid-role a p"),
            (dummy("a", "clone = true", 'needs = ["p"]') + stateful,),
        ], NODES)

    def test_parameters_and_references(self):
        self.check_errors([
            (resource("s.ip", "heartbeat:IPaddr2"), "missing-parameter ip"),
            (resource("s.ip", "heartbeat:IPaddr2", ip="192.0.2.1/24"), "invalid-parameter ip"),
            (bind("s.share", options="bind,ro").replace("options", "option"), "unknown-parameter share"),
            (dummy("a", 'needs = ["b"]'), "unknown-reference b"),
            (resource("s.a", more='after = ["b1"]') + dummy("b"), "unknown-reference b1"),
            (only_on("b", "n1"), "unknown-reference b"),
            (dummy("a") + only_on("a", "N1"), "unknown-reference N1"),
            ("[node.n4]\n", "unknown-reference n4"),
        ], NODES)

    def test_what_has_no_effect_is_a_warning(self):
        text = (NODES + "auto_rebalance = true\n"
                + resource("s.r", more='meta.target-role = "Stopped"\ntimeout.stop = "1s"'))
        self.assertEqual([(finding["severity"], finding["rule"]) for finding in self.findings(text)],
                         [("warning", name) for name in
                          ("invalid-parameter", "short-timeout", "unknown-parameter")])

    def test_rules_that_cannot_hold(self):
        pair = dummy("a", 'needs = ["b"]') + dummy("b")
        on_clone = dummy("a", 'needs = ["c"]') + dummy("c", "clone = true")
        apart = rule("r", "a b", 'affinity = "apart"')
        self.check_errors([
            (pair + apart, "affinity-conflict r a b", "affinity-conflict a-needs-b a b"),
            (pair + rule("r", "a b", 'nodes = ["n1", "n2"]'),),
            (on_clone + rule("r", "a c", 'affinity = "together"'), "affinity-conflict r c"),
            (on_clone + only_on("a", "n1") + only_on("c", "n2 n3"), "affinity-conflict a c"),
            (on_clone + only_on("a", "n1 n2") + only_on("c", "n2 n3"),),
            (on_clone + dummy("b", 'needs = ["d"]') + dummy("d", "clone = true") + only_on("c", "n1")
             + only_on("d", "n2") + rule("r", "a b", 'affinity = "together"'), "affinity-conflict a b"),
        ], NODES)
        self.assertEqual(self.errors(dummy("a") + dummy("b") + apart), ["affinity-conflict r a b"])

    def test_data_on_one_host(self):
        share = bind("s.share")
        self.check_errors([
            (share, "host-local-data share"),
            (share + only_on("s", "n1 n2"), "host-local-data share"),
            (share + rule("r", "s", 'nodes = ["n1"]'), "host-local-data share"),
            (share + only_on("s", "n1"),),
            (service("s", 'needs = ["b"]') + share + dummy("b") + only_on("b", "n1"),),
            (service("s", "host_data_may_differ = true") + share,),
            (service("s", "clone = true") + share,),
            (bind("s.time", "/etc/localtime", "bind,ro"),),
        ], NODES)
        self.check_errors([(share,), ('cluster.nodes = ["n1"]\n' + share,)])


class Reading(LintCase):
    def test_every_form_is_recognised(self):
        table = '{ agent = "ocf:heartbeat:IPaddr2" }'
        self.check_errors([(text, "missing-parameter r") for text in (
            f"service.s.resource.r = {table}\n",
            f"# pcs resource create\nversion = 1\nservice = {{ s = {{ resource = {{ r = {table} }} }} }}\n",
            f'\t[ "service" . s . resource ] # a; b\n\tr = {table}',
        )])
        self.check_errors([("version = 1\n",), (NODES,)])

    def test_a_script_is_not_taken_for_it(self):
        command = "pcs resource create ip IPaddr2\n"
        for start in ("version=1\n", "node=n1\ncat >unit <<END\n[Service]\nEND\n", "cluster.sh a=b\n"):
            self.check_errors([(start + command, "missing-parameter ip")])

    def test_line_ends_and_a_byte_order_mark_make_no_difference(self):
        text = NODES + CROSSING
        self.assertEqual(self.findings("\ufeff" + text.replace("\n", "\r\n")), self.findings(text))

    def test_a_folder_passes_over_other_programs_files(self):
        self.write("ha.toml", CROSSING)
        self.write("other.toml", '[service]\nname = "x"\n[cluster]\nsize = 3\n')
        run = self.lint(".")
        self.assertEqual(run.returncode, 1)
        self.assertIn("1 file checked", run.stdout + run.stderr)

    def test_it_stands_alone(self):
        run = self.lint("--one-cluster", self.write("a.toml", NODES).name, self.write("b.toml", NODES).name)
        self.assertEqual(run.returncode, 2)
        self.assertIn("is one file", run.stderr)

    def test_bad_input_is_refused_with_its_line(self):
        node = NODES + "[node.n1]\n"
        for text, line, cause in (
            ("version = 2\nfuture = 1\n" + NODES, 1, "only version = 1"),
            ("[services.a]\n", 1, "did you mean 'service'"),
            ("verison = 1\n" + NODES, 1, "did you mean 'version'"),
            (NODES + "fence_timout = 5\n", 3, "did you mean 'fence_timeout'"),
            (NODES + 'fence_timeout = "2s"\n', 3, "from 3s"),
            (NODES + 'scheduler = "statik"\n', 3, "did you mean 'static'"),
            (NODES + "rebalance_threshold = 30\n", 3, "from 0 to 1"),
            (NODES + "rebalance_margin = nan\n", 3, "from 0 to 1"),
            (NODES + "[cluster]\n", 3, "malformed TOML"),
            ("[cluster]\nnodes = []\n", 2, "at least one node"),
            ('[cluster]\nnodes = "n1"\n', 2, "a list of texts"),
            ('[cluster]\nnodes = ["a",\n"A"]\n', 3, "listed twice"),
            ('[cluster]\nnodes = ["a/b"]\n', 2, "cannot be the name of a node"),
            (f"[cluster]\nnodes = {[f'n{n}' for n in range(4097)]}\n", 2, "limit of 4096"),
            (node + "cpu = 4\n", 3, "both 'cpu' and 'memory'"),
            (node + 'memory = "4 gallons"\n', 4, "a size such as"),
            (node + 'fence_agent = "fence_x --now"\n', 4, "a program's name"),
            (node + "fence_options.ip = 1\n", 4, "no fence_agent"),
            (node + 'fence_agent_timeout = "90s"\n', 4, "no fence_agent"),
            (node + 'fence_agent = "f"\nfence_agent_timeout = "0s"\n', 5, "fence_agent_timeout"),
            (node + 'fence_agent = "f"\nfence_options.ip = "a\\naction=on"\n', 5, "one line"),
            ('[service."a.b"]\n', 1, "cannot be the name of a service"),
            ("[service.-a]\n", 1, "cannot be the name of a service"),
            (resource("s." + "r" * 101), 1, "cannot be the name of a resource"),
            ("[[service]]\n", 1, "must be a table"),
            (service("a"), 1, "has no resource"),
            (dummy("a", "max_restart = -1"), 2, "a whole number"),
            (dummy("a", 'clone = "true"'), 2, "true or false"),
            (dummy("a", "clone = false", "promotable = true"), 2, "in a promotable service"),
            (dummy("a", 'needs = ["b:master"]'), 2, "SERVICE:promoted"),
            (dummy("a", 'needs = ["b", "b"]') + dummy("b"), 2, "listed twice"),
            ("\n[service.s.resource.r]\n", 2, "has no 'agent'"),
            ('[service.s.resource.r]\nagent = "lsb:nginx"\n', 2, "an OCF agent"),
            (resource("s.r", "..:x"), 2, "an OCF agent"),
            (resource("s.r", fake="a\\u0000"), 3, "NUL"),
            (resource("s.r", fake="a" * 70000), 3, "limit of 64 KiB"),
            (resource("s.r", **{f"p{n}": 1 for n in range(1001)}), 3, "limit of 1000"),
            (resource("s.r", more="meta.a = [1]"), 4, "a text, a number"),
            (resource("s.r", more="meta.clone_max = 1"), 4, "itself sets"),
            (resource("s.r", more='timeout = "30s"'), 4, "a table by action"),
            (resource("s.r", more="timeout.strat = 30"), 4, "did you mean 'start'"),
            (resource("s.r", more="timeout.start = 0"), 4, "a duration"),
            (resource("s.r", more="monitor_interval = -1"), 4, "a duration"),
            (rule("r", "a"), 1, "either 'nodes' or 'affinity'"),
            (rule("r", ""), 1, "must list its 'services'"),
            (rule("r", "a a"), 2, "listed twice"),
            (rule("r", "a", 'nodes = ["n1:high"]'), 3, "NAME:PRIORITY"),
            (rule("r", "a b", 'affinity = "apart"', "strict = false"), 4, "always strict"),
        ):
            self.check_refused(text, line, cause)

    def test_secrets_stay_out_of_all_output(self):
        fencing = NODES + '[node.n9]\nfence_agent = "f"\nfence_options = { password = "hunter2" }\n'
        inline = ('service.s.resource.r = { agent = "ocf:heartbeat:iscsi", after = ["r"], '
                  'params = { password = "hunter2", pasword = "hunter2" } }\n')
        for text in (fencing, fencing.replace('2" }', '2\\n" }'), fencing.replace('"hunter2"', "hunter2"),
                     fencing.replace('password = "hunter2"', '"password=hunter2" = 1'), inline):
            for form in ("text", "json", "sarif", "github"):
                with self.subTest(text=text, form=form):
                    run = self.lint("--format", form, self.write("input", text).name)
                    self.assertIn(run.returncode, (1, 2))
                    self.assertNotIn("hunter", run.stdout + run.stderr)
