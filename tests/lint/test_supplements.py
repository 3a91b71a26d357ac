"""What ocf-lint knows of further agents and of units, and that ocf-ha and ocf-run do not go by it."""

import json
import xml.etree.ElementTree as ET

from support import OCF_RUN, SOURCE, STOCK_AGENTS, needs
from support.linting import NODES, LintCase, brief

SUPPLEMENTS = sorted((SOURCE / "profiles/supplements").glob("*.xml"))
HEAD = NODES + "op_defaults timeout=1h\n"
HANA = "SID=EX1 InstanceNumber=00"


def profile_in(path):
    return next(ET.parse(path).iter("stackable"))


def mount(directory):
    return f"primitive fs Filesystem device=/dev/vg/lv directory={directory} fstype=xfs\n"


class SupplementCase(LintCase):
    def said(self, text, *words):
        return sorted(f"{one['severity']} {brief(one)}" for one in self.findings(HEAD + text, *words))

    def check(self, table, *words):
        for text, *expected in table:
            with self.subTest(text):
                self.assertEqual(self.said(text, *words), expected)


class Supplements(SupplementCase):
    @needs("xmllint")
    def test_each_fits_the_grammar(self):
        files = [self.write(path.name, ET.tostring(profile_in(path), "unicode")) for path in SUPPLEMENTS]
        run = self.call("xmllint", "--noout", "--relaxng", SOURCE / "schema/stackable-1.rng", *files)
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_each_agent_that_they_name_is_known_and_has_a_profile(self):
        agents = sorted({name for path in SUPPLEMENTS for name in profile_in(path).get("agents").split()})
        text = "".join(f"primitive r{number} {name.replace('*', '5').replace('@', '@one')}\n"
                       for number, name in enumerate(agents))
        report = json.loads(self.lint("--format", "json", self.write("all.crm", HEAD + text).name).stdout)
        self.assertNotIn("unknown-agent", [one["rule"] for one in report["findings"]])
        self.assertEqual(report["coverage"]["checked"], len(agents))

    def test_each_parameter_of_a_profile_is_one_of_its_agents(self):
        for path in SUPPLEMENTS:
            profile = profile_in(path)
            used = {one.get("name") for one in profile.iter("parameter")}
            for agent in profile.get("agents").split() if used else []:
                if agent.startswith("ocf:rgmanager:"):  # Debian has none of them to take the names from
                    continue
                entry = SOURCE / "profiles/catalogue" / (agent[4:].replace(":", "/") + ".xml")
                metadata = ET.parse(path if ET.parse(path).find("parameters") is not None else entry)
                with self.subTest(agent):
                    self.assertLessEqual(used, {one.get("name") for one in metadata.find("parameters")})

    def test_sap(self):
        hana = (f"primitive top ocf:suse:SAPHanaTopology {HANA}\nclone tops top\n"
                f"primitive db ocf:heartbeat:SAPHana {HANA}\nclone dbs db meta promotable=true\n")
        sap = ("primitive srv ocf:suse:SAPStartSrv InstanceName=EX1_D00_a\n"
               "primitive sap SAPInstance InstanceName=EX1_D00_a\n")
        self.check([
            (hana + "order o Optional: tops dbs\n",),
            (hana, "warning stack-order db top"),
            (hana + "order o Optional: dbs tops\n", "warning stack-order db top"),
            (f"primitive top ocf:suse:SAPHanaTopology {HANA} DIR_EXECUTABEL=/a\n",
             "error unknown-parameter top"),
            ("primitive top ocf:suse:SAPHanaTopology SID=EX1\n", "error missing-parameter top"),
            (sap + "group g srv sap\n",),
            (sap + "group g sap srv\n", "error stack-order sap srv"),
        ])

    def test_lustre(self):
        ost = "primitive ost ocf:lustre:Lustre target={} mountpoint=/lustre/a\n"
        self.check([
            (ost.format("tank/a") + "primitive pool ZFS pool=tank\ngroup g pool ost\n",),
            (ost.format("tank/a") + "primitive pool ZFS pool=tank2\n",),
            (ost.format("tank/a") + "primitive pool ZFS pool=tank\ngroup g ost pool\n",
             "error stack-order ost pool"),
            (ost.format("/dev/mapper/vg-lv") + mount("/b"), "error duplicate-instance ost fs"),
        ])

    def test_cloud_addresses(self):
        routed = "primitive {} aws-vpc-move-ip ip=192.0.2.1 interface=eth0 routing_table={}\n"
        assigned = "primitive aws awsvip secondary_private_ip=192.0.2.1\nprimitive vip IPaddr2 ip=192.0.2.1\n"
        self.check([
            (routed.format("a", "one") + routed.format("b", "two"), "error duplicate-instance a b"),
            (routed.format("a", "one") + routed.format("b", "two") + "group g a b\n",),
            (assigned + "group g aws vip\n",),
            (assigned + "group g vip aws\n",),
            (assigned, "warning stack-colocation aws vip"),
        ])


class Units(SupplementCase):
    def test_each_spelling_of_a_unit_finds_its_usual_place(self):
        for agent, directory in [
            ("systemd:mariadb", "/var/lib/mysql"), ("service:mariadb.service", "/var/lib"),
            ("lsb:mysqld", "/var/lib/mysql/data"), ("systemd:postgresql-15", "/var/lib/pgsql/15/data"),
            ("systemd:postgresql@15-main.service", "/var/lib/postgresql"), ("apache", "/var/www/html"),
        ]:
            text = f"primitive app {agent}\n{mount(directory)}"
            self.check([(text + "group g fs app\n",),
                        (text + "group g app fs\n", "warning stack-order app fs")])

    def test_a_usual_place_is_only_a_guess(self):
        self.check([
            ("primitive app systemd:postgresql@15-main\n" + mount("/var/lib/postgresql/15/other"),),
            ("primitive app apache configfile=/etc/other.conf\n" + mount("/var/www"),),
            ("primitive app systemd:httpd\nclone c app\n" + mount("/var/www/a"),),
            ("primitive app systemd:httpd\nprimitive web nginx\ngroup g fs web\n" + mount("/var/www/a"),),
        ])

    def test_one_unit_is_one_instance(self):
        self.check([
            ("primitive a systemd:shop\nprimitive b service:shop.service\n", "error duplicate-instance a b"),
            ("primitive a systemd:shop@one\nprimitive b systemd:shop@two\n",),
        ])

    def overlay(self, name, agents, path):
        self.write(f"site/{name}.xml", f"""<stackable version="1" agents="{agents}">
            <value name="instance" from="unit" match="@([^.]+)"/>
            <value name="data" type="path" text="{path}"/><needs kind="path" of="data"/></stackable>""")

    def test_an_overlay_describes_units_and_beats_the_supplement(self):
        self.overlay("all", "lsb:shop@", "/srv/${instance}")
        self.overlay("one", "systemd:shop@old.service systemd:mariadb", "/old")
        wrong = "primitive app {}\n{}group g app fs\n"
        self.check([
            (wrong.format("systemd:shop@a", mount("/srv/a")), "error stack-order app fs"),
            (wrong.format("service:shop@old", mount("/old")), "error stack-order app fs"),
            ("primitive app systemd:shop@old\n" + mount("/srv/old"),),
            ("primitive app systemd:mariadb\n" + mount("/var/lib/mysql"),),
        ], "--profiles", "site")

    def test_two_overlays_for_one_unit_are_refused(self):
        self.overlay("a", "systemd:shop", "/a")
        self.overlay("b", "service:shop.service", "/b")
        run = self.lint("--profiles", "site", self.write("input", HEAD + mount("/a")).name)
        self.assertEqual(run.returncode, 2)
        self.assertIn("already has an overlay", run.stderr)


class RunningClusters(LintCase):
    def test_ocf_ha_accepts_what_it_did_and_derives_no_new_order(self):
        text = """
            [service.a.resource.db]
            agent = "systemd:mariadb"
            [service.b.resource.fs]
            agent = "ocf:heartbeat:Filesystem"
            params = { device = "/dev/vg/lv", directory = "/var/lib/mysql", fstype = "xfs" }
            [service.c.resource.hana]
            agent = "ocf:suse:SAPHana"
        """ + "".join(f"""
            [service.{name}.resource.ip]
            agent = "ocf:heartbeat:awsvip"
            params = {{ secondary_private_ip = "2001:db8::{end}" }}
        """ for name, end in (("d", "1"), ("e", "01")))
        self.assertEqual([brief(one) for one in self.findings(text) if one["rule"] != "unit-dependency"],
                         ["unknown-agent hana"])

    @needs(STOCK_AGENTS / "heartbeat/nfsnotify")
    def test_ocf_run_takes_the_locks_of_release_0_1_0(self):
        run = self.call(OCF_RUN, "--dry-run", "--json", "ocf:heartbeat:nfsnotify", "start", "source_host=a")
        self.assertEqual([one["key"] for one in json.loads(run.stdout)["lock_keys"]],
                         ["ocf:heartbeat:nfsnotify source_host=a"])
