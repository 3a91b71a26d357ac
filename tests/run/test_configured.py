"""ocf-run --config: single actions, up and down."""

import signal

from run.layers import LayerCase

RESOURCES = """
primitive top ocf:test:layer params at=/b/top disk=t
primitive bind ocf:test:layer params at=/b on=/v/share disk=b op start timeout=123s
primitive base ocf:test:layer params at=/v disk=v
primitive other ocf:test:layer params at=/o on=/v disk=o
primitive apart ocf:test:layer params at=/a disk=a
group files base bind
"""

SAFE = RESOURCES + """
order top-after Mandatory: files top
colocation top-with inf: top files
order other-after Mandatory: base other
colocation other-with inf: other base
"""

PROMOTED = """
primitive replica ocf:test:layer params at=/r disk=r primary=true
primitive user ocf:test:layer params at=/u on=/r/data disk=u
clone replicas replica meta promotable=true notify=true
order after Mandatory: replicas:promote user:start
colocation with inf: user replicas:Promoted
"""

BY_NODE = """node n1
node n2
primitive base ocf:test:layer \\
    params rule #uname eq n1 at=/v disk=first \\
    params rule #uname eq n2 at=/v disk=second
"""

SERVICES = """
[service.app]
needs = ["disk:promoted"]
[service.app.resource]
last = { agent = "ocf:test:layer", params = { at = "/l", disk = "l" }, after = ["top"] }
top = { agent = "ocf:test:layer", params = { at = "/u/top", disk = "t" }, timeout.start = "123s" }
base = { agent = "ocf:test:layer", params = { at = "/u", on = "/r/data", disk = "u" } }
[service.disk]
promotable = true
resource.base = { agent = "ocf:test:layer", params = { at = "/r", disk = "r", primary = true } }
"""


class Configured(LayerCase):
    def setUp(self):
        super().setUp()
        self.write("cluster.crm", SAFE)

    def do(self, *words):
        return self.ocf_run("--config", "cluster.crm", *words)

    def expect(self, words, status, log, *phrases):
        self.assertExits(self.do(*words.split()), status, *phrases)
        self.assertEqual(self.log(), log.split(", ") if log else [])

    def test_an_action_takes_its_parameters_name_and_time_out(self):
        self.write("bind.start", 'echo "$OCF_RESKEY_on $OCF_RESKEY_CRM_meta_timeout"')
        report = self.report("--config", "cluster.crm", "bind", "start")
        self.assertEqual((report["name"], report["stdout"]), ("bind", "/v/share 123000\n"))
        self.expect("apart monitor", 7, "start bind")

    def test_an_action_on_a_group_runs_on_its_members(self):
        self.expect("files start", 0, "start base, start bind")
        self.expect("files monitor", 0, "")
        self.expect("files stop", 0, "stop bind, stop base")

    def test_up_and_down_take_all_that_is_needed_and_no_more(self):
        self.expect("top up", 0, "start base, start bind, start top")
        self.expect("top up", 0, "", "top is already running")
        self.expect("top down", 0, "stop top, stop bind, stop base")

    def test_services_come_up_in_their_derived_order(self):
        self.write("cluster.crm", SERVICES)
        self.expect("app up", 0, "start disk.base, promote disk.base, start app.base, start app.top, "
                                 "start app.last")
        self.expect("app down", 0, "stop app.last, stop app.top, stop app.base, demote disk.base, "
                                   "stop disk.base")

    def test_a_resource_of_a_service_goes_by_its_full_name_or_by_one_that_is_unique(self):
        self.write("cluster.crm", SERVICES)
        self.write("app.top.start", 'echo "$OCF_RESKEY_CRM_meta_timeout"')
        report = self.report("--config", "cluster.crm", "top", "start")
        self.assertEqual((report["name"], report["stdout"]), ("app.top", "123000\n"))
        self.expect("app.top stop", 0, "start app.top, stop app.top")
        self.expect("base start", 64, "", "app.base and disk.base")
        self.expect("ap up", 64, "", "did you mean 'app'")

    def test_other_formats_give_the_same(self):
        self.write("cluster.crm", """pcs resource create base ocf:test:layer at=/v disk=v --group files
pcs resource create bind ocf:test:layer at=/b on=/v/share disk=b --group files
""")
        self.expect("bind up", 0, "start base, start bind")

    def test_a_failed_up_undoes_its_own_starts_only(self):
        self.expect("base up", 0, "start base")
        self.write("top.started", "exit 1")
        self.expect("top up", 1, "start bind, start top, stop top, stop bind", "ended at the start of top")

    def test_undoing_ends_at_a_failed_stop(self):
        self.write("top.start", "exit 6")
        self.write("bind.stop", "exit 1")
        self.expect("top up", 6, "start base, start bind", "undoing it failed at bind")

    def test_an_interrupted_up_is_undone(self):
        self.write("top.started", 'echo >"$T/began"; pause never')
        runner = self.spawn("--config", "cluster.crm", "top", "up")
        self.line_in("began")
        runner.send_signal(signal.SIGTERM)
        self.assertEnds(runner, 128 + signal.SIGTERM)
        self.assertEqual(self.running(), [])

    def test_an_up_that_is_interrupted_while_it_waits_stops_nothing(self):
        self.write("guest.start", 'echo >"$T/began"; pause go')
        self.spawn(self.layer, "start", "--name", "guest", "at=/v/guest", "disk=g")
        self.line_in("began")
        runner = self.waiter("--config", "cluster.crm", "base", "up")
        runner.send_signal(signal.SIGTERM)
        self.assertEnds(runner, 128 + signal.SIGTERM)
        self.assertIn("nothing was changed", runner.said())

    def test_up_does_not_build_on_another_disk_in_the_same_place(self):
        self.assertExits(self.ocf_run(self.layer, "start", "--name", "base", "at=/v", "disk=wrong"), 0)
        self.expect("top up", 78, "start base", "with wrong in place of v")

    def test_down_leaves_what_another_resource_needs(self):
        self.do("top", "up")
        self.expect("other up", 0, "start base, start bind, start top, start other")
        self.expect("top down", 0, "stop top, stop bind", "base is left as it is, since other needs it")

    def test_down_leaves_what_an_instance_outside_the_configuration_needs(self):
        self.do("files", "up")
        self.ocf_run(self.layer, "start", "--name", "guest", "at=/v/guest", "disk=g")
        self.log()
        self.expect("bind down", 0, "stop bind", "guest")

    def test_down_under_a_running_resource_takes_cascade(self):
        self.do("top", "up")
        self.log()
        self.expect("files down", 78, "", "top is running, and needs bind")
        self.expect("files down --cascade", 0, "stop top, stop bind, stop base")

    def test_down_ends_at_a_failed_stop(self):
        self.do("top", "up")
        self.log()
        self.write("bind.stop", "exit 1")
        self.expect("top down", 1, "stop top")

    def test_a_need_promotes(self):
        self.write("cluster.crm", PROMOTED)
        self.write("replica.start",
                   'echo "$OCF_RESKEY_CRM_meta_notify $OCF_RESKEY_CRM_meta_promoted_max" >&2')
        self.expect("replicas up", 0, "start replica", "true 1")
        self.expect("user up", 0, "promote replica, start user")
        self.expect("user down", 0, "stop user, demote replica, stop replica")
        self.write("user.start", "exit 5")
        self.expect("user up", 5, "start replica, promote replica, demote replica, stop replica")

    def test_an_unsafe_configuration_is_refused_first(self):
        self.write("cluster.crm", RESOURCES)
        for words in "apart up", "top start", "top up --force":
            self.expect(words, 78, "", "stack-order", "cluster.crm:", "nothing was run")

    def test_rules_choose_parameters_by_node(self):
        self.write("cluster.crm", BY_NODE)
        self.expect("base up", 64, "", "differ by node")
        plan = self.ocf_run("--config", "cluster.crm", "base", "start", "--node", "n2", "--dry-run")
        self.assertIn("OCF_RESKEY_disk=second", plan.stdout)

    def test_a_dry_run_lists_the_steps(self):
        self.assertEqual(self.do("bind", "down", "--dry-run").stdout,
                         "stop bind (ocf:test:layer)\nstop base (ocf:test:layer)\n")
        self.assertEqual(self.log(), [])

    def test_json_lists_what_ran(self):
        report = self.report("--config", "cluster.crm", "files", "up")
        self.assertEqual([(step["action"], step["name"], step["exit_code"]) for step in report["steps"]],
                         [("start", "base", 0), ("start", "bind", 0)])

    def test_what_cannot_be_run_is_named_before_anything_runs(self):
        self.expect("tpo up", 64, "", "did you mean 'top'")
        self.expect("top start disk=x", 64, "", "all parameters from the file")
        self.write("cluster.crm", "primitive base ocf:test:layer params at=/v disk=v\n"
                                  "primitive web systemd:nginx\ngroup all base web\n")
        self.expect("all up", 64, "", "cluster.crm:2", "no OCF resource")
        self.expect("base up", 0, "start base")
