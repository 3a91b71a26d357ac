"""ocf-ha import."""

import random
import re
import tomllib

from support import SOURCE, Case, importing, needs
from support.importing import OCF_HA

NODES = "node n1\nnode n2\nnode n3\n"
MOUNT = "primitive {} ocf:heartbeat:Filesystem params device={} directory={} fstype={}\n"
STATEFUL = "primitive s ocf:pacemaker:Stateful\nclone db s meta promotable=true\n"


def dummies(names):
    return "".join(f"primitive {name} ocf:pacemaker:Dummy\n" for name in names)


class ImportCase(Case):
    def convert(self, text, status=0, name="in.crm", options=()):
        done = self.call(OCF_HA, "import", *options, self.write(name, text).name)
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        self.text, self.listed = done.stdout, done.stderr
        self.assertEqual("not carried over" in done.stderr, "# Not carried over" in done.stdout)
        self.assertEqual("not carried over" in done.stderr, status == 1)
        checked = self.call(OCF_HA, "sim", self.write("out.toml", done.stdout))
        self.assertEqual(checked.returncode, 0, done.stdout + checked.stdout + checked.stderr)
        return tomllib.loads(done.stdout)


class Pacemaker(ImportCase):
    def test_a_group_keeps_its_names_and_only_the_orders_that_no_profile_implies(self):
        got = self.convert(NODES + MOUNT.format("data", "/dev/sdb", "/srv/a", "xfs") +
                           MOUNT.format("logs.1", "/dev/sdc", "/srv/a/logs", "xfs") +
                           MOUNT.format("other", "/dev/sdd", "/srv/b", "xfs") +
                           "group files data logs.1 other\n")["service"]["files"]
        self.assertNotIn("ordered", got)
        self.assertEqual({name: (table["instance"], table.get("after")) for name,
                          table in got["resource"].items()},
                         {"data": ("data", None), "logs-1": ("logs.1", None), "other": ("other", ["logs-1"])})

    def test_operations_and_failures(self):
        got = self.convert(NODES + "op_defaults timeout=45s\nprimitive a ocf:heartbeat:Delay "
                           "op monitor interval=1min on-fail=ignore OCF_CHECK_LEVEL=10 op start timeout=2min "
                           "meta migration-threshold=2 failure-timeout=1h own=x\n")["service"]["a"]
        self.assertEqual((got["max_failures"], got["failure_window"], got["max_relocate"]), (2, "1h", 2))
        self.assertEqual(got["resource"]["a"], {
            "agent": "ocf:heartbeat:Delay", "instance": "a", "meta": {"own": "x"}, "monitor_interval": "60s",
            "check_level": 10, "on_fail": "report",
            "timeout": {"start": "120s", "stop": "45s", "monitor": "45s"}})

    def test_the_stickiness_of_all_members_is_weighed_against_a_preference(self):
        for stickiness, failback in (49, None), (50, False):
            got = self.convert(NODES + dummies("ab") + "group g a b\nlocation home g 100: n2\n"
                               f"rsc_defaults resource-stickiness={stickiness}\n")
            self.assertEqual(got["rule"], {"home": {"services": ["g"], "nodes": ["n2"]}})
            self.assertEqual(got["service"]["g"].get("failback"), failback)

    def test_rules_on_attributes(self):
        got = self.convert(NODES + dummies("a") +
                           "location up a rule -inf: not_defined pingd or pingd lte 0\n"
                           "location east a rule 10: site eq east\n")
        self.assertEqual(got["rule"]["up"],
                         {"services": ["a"], "require": ["pingd > 0"], "prefer": ["site = east"]})

    def test_fence_levels_and_passwords(self):
        got = self.convert(
            NODES + "primitive a ocf:heartbeat:mysql params test_passwd=hunter2 "
            'additional_parameters="--password=hunter2"\n'
            "primitive bmc stonith:fence_ipmilan params ip=192.0.2.9 password=hunter2 pcmk_host_list=n1\n"
            'primitive pdu stonith:fence_apc params ip=192.0.2.8 pcmk_host_map="n1:4;n2:5;n3:6"\n'
            "fencing_topology n1: bmc pdu\n")
        self.assertNotIn("hunter2", self.text + self.listed)
        self.assertEqual(got["node"]["n1"], {
            "fence_agent": "fence_ipmilan", "fence_options": {"ip": "192.0.2.9"},
            "fence_secrets": {"password": "/etc/ocf-ha/secrets/bmc.password"},
            "second_fence_agent": "fence_apc", "second_fence_options": {"ip": "192.0.2.8", "plug": "4"}})
        self.assertEqual(got["node"]["n3"]["fence_options"]["plug"], "6")
        self.assertEqual(set(got["service"]["a"]["resource"]["a"]["secrets"]),
                         {"test_passwd", "additional_parameters"})

    def test_a_password_that_cannot_be_a_secret_is_left_out(self):
        self.convert("node n1 attributes token=hunter2\n" +
                     MOUNT.format("m", "//h/s", "/srv/a", "cifs options=password=hunter2") +
                     "alert hook /bin/true attributes pass=hunter2 to https://example.org/hunter2\n", 1)
        self.assertNotIn("hunter2", self.text + self.listed)

    def test_passwords_in_other_forms(self):
        self.convert(NODES + MOUNT.format("m", "//h/s", "/srv/a", "cifs options=user=bob%hunter2") +
                     "primitive r ocf:site:queue params erlang_cookie=hunter2\n", 1)
        self.assertNotIn("hunter2", self.text + self.listed)

    def test_alerts_in_each_format(self):
        for name, text in {
            "in.crm": "node n1\nalert log /bin/true attributes a=b meta timeout=5s to /var/log/x\n",
            "in.xml": '<cib><configuration><nodes><node id="1" uname="n1"/></nodes><alerts>'
                      '<alert id="log" path="/bin/true"><instance_attributes id="i"><nvpair id="p" '
            'name="a" value="b"/>'
                      '</instance_attributes><recipient id="r" value="/var/log/x"><meta_attributes id="m">'
                      '<nvpair id="t" name="timeout" value="5s"/></meta_attributes></recipient></alert>'
            '</alerts>'
                      "</configuration></cib>",
            "in.sh": "pcs cluster setup c n1\npcs alert create path=/bin/true id=log options a=b meta "
            "timeout=5s\n"
                     "pcs alert recipient add log value=/var/log/x\n",
            "in.txt": "Cluster Name: c\nPacemaker Nodes:\n n1\n\nResources:\n\nAlerts:\n Alert: log "
            "(path=/bin/true)\n"
                      "  Options: a=b\n  Meta options: timeout=5s\n  Recipients:\n   Recipient: r "
            "(value=/var/log/x)\n",
        }.items():
            with self.subTest(name):
                self.assertEqual(self.convert(text, name=name)["alert"], {"log": {
                    "program": "/bin/true", "recipient": "/var/log/x", "params": {"a": "b"},
                    "timeout": "5s"}})

    def test_what_has_no_effect_is_not_listed(self):
        self.convert("node n1 attributes standby=off\nnode n2 utilization cpu=2\nproperty dc-version=2.1.5 "
                     "stonith-enabled=true no-quorum-policy=stop batch-limit=0\n"
                     "primitive a ocf:pacemaker:Dummy meta priority=0 target-role=Started "
                     "op start interval=0 on-fail=restart start-delay=0s\n")
        self.assertEqual(self.listed, "")

    def test_each_loss_is_listed_with_its_line(self):
        start = NODES + dummies("ab") + STATEFUL
        for line in ["property no-quorum-policy=ignore", "property stonith-enabled=false", "property own=1",
                     "order o Mandatory: a b", "order o Serialize: a b",
                     "order o Mandatory: a:start db:promote",
                     "colocation c 100: a b", "colocation c -inf: a db", "colocation c inf: a db",
                     "rsc_ticket t site: a", "location l a rule -inf: date lt 2030-01-01",
                     "location l a resource-discovery=never -inf: n1",
                     "location l a rule pingd: defined pingd",
                     "primitive c lsb:cron", "primitive c heartbeat:IPaddr", "primitive f stonith:fence_scsi",
                     "primitive c ocf:pacemaker:Dummy meta priority=5", "clone c a meta clone-max=2",
                     "primitive c ocf:pacemaker:Dummy op monitor interval=5s start-delay=9s",
                     "primitive c ocf:pacemaker:Dummy op stop on-fail=block",
                     "clone c a meta promotable=true",
                     "node n4 attributes standby=on", "alert x /bin/true select nodes", "node standby n1",
                     "order o Mandatory: db:promote a", "order o Mandatory: a:stop b:stop",
                     "primitive c ocf:pacemaker:Dummy meta allow-migrate=false",
                     "location drbd-fence-by-handler-r0-db db rule $role=Promoted -inf: #uname ne n2",
                     "location l a -50: n1\nrsc_defaults resource-stickiness=100"]:
            with self.subTest(line):
                self.convert(start + line + "\n", 1)
                self.assertRegex(self.listed, r"in\.crm:8: .*not carried over")
                self.assertIn("# Not carried over (in.crm:8)", self.text)

    def test_what_could_do_harm_is_ignored(self):
        got = self.convert(NODES + dummies("abc") + "primitive old heartbeat:Disk\ngroup g old a\n"
                           "primitive x heartbeat:Disk\norder o Mandatory: x b\n", 1)["service"]
        self.assertEqual({name: table.get("state") for name, table in got.items()},
                         {"g": "ignored", "b": "ignored", "c": None})

    def test_it_falls_back_where_the_validator_would_refuse(self):
        for lines in ["colocation c inf: a b\nlocation x a -inf: n1\nlocation y a -inf: n2\nlocation z b "
                      "-inf: n3",
                      "colocation c inf: a b\nlocation x a 10: n1\nlocation y a 20: n2",
                      "order o Optional: a b\norder p Optional: b a",
                      "colocation c inf: a b\ncolocation d -inf: b a"]:
            with self.subTest(lines):
                self.convert(NODES + dummies("ab") + lines + "\n", 1)

    def test_text_stays_text(self):
        value = 'a"b\\c\n[service.x]\t\x7f\u202e # ocf-lint: allow stack-order because é'
        written = "".join(f"&#{ord(letter)};" for letter in value)
        got = self.convert('<cib validate-with="none"><configuration><nodes><node id="1" uname="n1"/>'
                           '</nodes><resources>'
                           '<primitive id="a" class="ocf" provider="pacemaker" type="Dummy">'
                           '<instance_attributes id="i">'
                           f'<nvpair id="p" name="fake" value="{written}"/></instance_attributes></primitive>'
                           f'<primitive id="b{written}" class="ocf" provider="pacemaker" type="Dummy"/>'
                           "</resources></configuration></cib>", 1, "in.xml")
        self.assertEqual(got["service"]["a"]["resource"]["a"]["params"], {"fake": value})
        self.assertEqual(len(got["service"]), 2)
        self.assertNotRegex(self.text + self.listed, "[\x7f\u202e\t]")
        self.assertNotIn("ocf-lint:", self.text)


CLUSTER_CONF = """<cluster name="c"><clusternodes>
<clusternode name="n1"><fence><method name="m"><device name="pdu" port="1"/></method></fence></clusternode>
<clusternode name="n2"><fence><method name="m"><device name="pdu" port="2"/></method></fence></clusternode>
</clusternodes>
<fencedevices><fencedevice name="pdu" agent="fence_apc" passwd="hunter2"/></fencedevices>
<rm><failoverdomains><failoverdomain name="d" ordered="1" nofailback="1">
<failoverdomainnode name="n1" priority="2"/><failoverdomainnode name="n2" priority="1"/>
</failoverdomain></failoverdomains>
<service name="web" domain="d" recovery="relocate"><ip address="192.0.2.5/24"/></service>
</rm></cluster>"""


class OtherInputs(ImportCase):
    def test_rgmanager(self):
        got = self.convert(CLUSTER_CONF, name="cluster.conf")
        self.assertNotIn("hunter2", self.text + self.listed)
        self.assertEqual(got["node"]["n2"]["fence_options"], {"port": "2"})
        self.assertEqual(got["rule"], {"web-nodes": {"services": ["web"], "nodes": ["n2"]}})
        address = {"agent": "ocf:heartbeat:IPaddr2", "params": {"ip": "192.0.2.5", "cidr_netmask": "24"},
                   "on_fail": "move"}
        self.assertEqual(got["service"]["web"],
                         {"failback": False, "max_failures": 0, "resource": {"192-0-2-5-24": address}})

    def test_reactor_needs_its_nodes(self):
        text = '[[promoter]]\n[promoter.resources.r0]\nstart = ["a.service", "b.service"]\n'
        self.convert(text, 1, "r.toml")
        got = self.convert(text, 0, "r.toml", ["--nodes", "n1,n2"])["service"]["r0"]
        self.assertEqual((got["needs"], got["resource"]["b-service"]["after"]),
                         (["r0-replicas:promoted"], ["a-service"]))

    def test_proxmox(self):
        got = self.convert("vm: 100\n\tmax_restart 3\n\tstate stopped\n", 1, "resources.cfg",
                           ["--nodes", "a,b"])
        self.assertEqual([got["service"]["vm-100"][key] for key in ("max_restart", "state")], [3, "stopped"])

    def test_kubernetes_has_nothing_to_give(self):
        self.assertEqual(self.convert("apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: a\n",
                                      1, "a.yaml"),
                         {"version": 1})
        self.assertIn("nothing to give", self.listed)

    def test_unreadable_input(self):
        for path in "missing.xml", self.write("cut.xml", "<cib><conf"), SOURCE / "examples/ha/one-node.toml":
            done = self.call(OCF_HA, "import", path)
            self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_garbage(self):
        choose = random.Random(1)
        text = NODES + dummies("abc") + STATEFUL + "group g a b\n"
        words = re.split(" ", 'alert x /bin/true to { } meta timeout=0 select attributes a= " inf: a b c g '
                         'db:promote')
        for _ in range(40):
            lines = [f"{choose.choice(['alert', 'order o', 'colocation k', 'location l'])} "
                     f"{' '.join(choose.choices(words, k=choose.randrange(6)))}\n" for _ in range(3)]
            done = self.call(OCF_HA, "import", self.write("in.crm", text + "".join(lines)))
            self.assertIn(done.returncode, (0, 1, 2), lines)
            self.assertNotIn("the result:", done.stderr)


def cib(resources, constraints):
    nodes = "".join(f'<node id="{number}" uname="n{number}"/>' for number in (1, 2, 3))
    return (f'<cib validate-with="pacemaker-3.9"><configuration><crm_config/><nodes>{nodes}</nodes>'
            f'<resources>'
            '<primitive id="fence" class="stonith" type="fence_virsh"/>'
            f"{resources}</resources><constraints>{constraints}</constraints></configuration></cib>")


def primitives(names, agent="Dummy"):
    form = '<primitive id="{}" class="ocf" provider="pacemaker" type="{}"/>'
    return "".join(form.format(name, agent) for name in names)


LAYERS = cib(
    f'<group id="g">{primitives("abc")}</group>{primitives("def")}<clone id="base">{primitives("k")}</clone>'
    f'<master id="db">{primitives("s", "Stateful")}</master>',
    '<rsc_order id="o1" first="db" first-action="promote" then="g" then-action="start"/>'
    '<rsc_colocation id="c1" rsc="g" with-rsc="db" with-rsc-role="Promoted" score="INFINITY"/>'
    '<rsc_order id="o2" first="base" then="db"/>'
    '<rsc_colocation id="c2" rsc="db" with-rsc="base" score="INFINITY"/>'
    '<rsc_order id="o3" first="b" then="d"/><rsc_colocation id="c3" rsc="d" with-rsc="b" score="INFINITY"/>'
    '<rsc_colocation id="c4" rsc="f" with-rsc="e" score="INFINITY"/>'
    '<rsc_colocation id="c5" rsc="e" with-rsc="g" score="-INFINITY"/>'
    '<rsc_location id="l1" rsc="g" node="n1" score="-5"/>'
    '<rsc_location id="l2" rsc="e" node="n2" score="-INFINITY"/>'
    '<rsc_location id="l3" rsc="e" node="n3" score="-INFINITY"/>')


@needs("crm_simulate")
class BesidePacemaker(ImportCase):
    def differences(self, text):
        return importing.Comparison(self.folder / "in.xml", text, self.folder).differences()

    def test_the_same_runs_together_and_in_the_same_order(self):
        self.convert(LAYERS, name="in.xml")
        self.assertEqual(self.differences(self.text), [])

    def test_the_comparison_notices_what_is_lost(self):
        self.convert(LAYERS, name="in.xml")
        for old, new, complaint in [('after = ["a"]\n', "", "start b does not wait for start a"),
                                    ('["e", "f"]\naffinity = "together"', '["f"]\nnodes = ["n2"]',
                                     "does not allow"),
                                    ('nodes = ["n1"]', 'nodes = ["n3"]', "does not allow"),
                                    ("[service.f]\n", '[service.f]\nstate = "stopped"\n', "Pacemaker runs")]:
            with self.subTest(old):
                self.assertIn(old, self.text)
                self.assertIn(complaint, " ".join(self.differences(self.text.replace(old, new))))
