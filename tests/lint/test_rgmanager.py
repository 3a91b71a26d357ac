"""rgmanager's cluster.conf."""

from support.linting import LintCase, brief

VG = '<lvm name="vg" vg_name="data" lv_name="main"'
FS = '<fs name="fs" device="/dev/mapper/data-main" mountpoint="/srv/data"'
ON_DRBD = '<fs name="fs" device="/dev/drbd/by-res/r0/0" mountpoint="/srv/data"'
LOGS = '<fs name="logs" device="/dev/other/logs" mountpoint="/srv/data/logs"'
SCRIPT = '<script name="app" file="/srv/data/bin/app"'
SHARED = '<clusterfs name="gfs" device="/dev/big/all" mountpoint="/srv/data"'
DOMAINS = (
    '<failoverdomains><failoverdomain name="one" restricted="1"><failoverdomainnode name="alpha"/>'
    "</failoverdomain></failoverdomains>"
)


def conf(rm, fence="", more=""):
    return (
        '<?xml version="1.0"?>\n<!-- <cib> -->\n<cluster name="demo" config_version="1">\n<clusternodes>'
        f'<clusternode name="alpha" nodeid="1">{fence}</clusternode><clusternode name="beta" nodeid="2"/>'
        f"</clusternodes>{more}\n<rm>\n{rm}\n</rm>\n</cluster>\n"
    )


def service(body, name="s", more=""):
    return f'<service name="{name}" {more}>{body}</service>'


class Services(LintCase):
    ignored = frozenset()

    def check(self, table):
        for rm, *expected in table:
            with self.subTest(rm):
                self.assertEqual(sorted(map(brief, self.findings(conf(rm)))), sorted(expected))

    def test_start_order(self):
        self.check(
            [
                (service(f"{VG}>{FS}>{SCRIPT}/></fs></lvm>"),),
                (service(f"{SCRIPT}/>{FS}/>{VG}/>"),),
                (service(f"{FS}>{VG}/></fs>"), "stack-order fs vg"),
                (service(f"{LOGS}/>{FS}/>"), "stack-order logs fs"),
                (service(f"{SHARED}/>{LOGS}/>"), "stack-order logs gfs"),
                (service(f"{SHARED}>{LOGS}/></clusterfs>"),),
                (service(f'<ip address="192.0.2.1">{FS}/>{VG}/></ip>'), "stack-order fs vg"),
                (service(f'<drbd name="d" resource="r0"/>{ON_DRBD}/>'), "stack-order fs d"),
                (service(f'{FS} __independent_subtree="1"/>{SCRIPT}/>'), "stack-order app fs"),
                (service(f'{FS} __independent_subtree="1">{SCRIPT} __independent_subtree="1"/></fs>'),),
            ]
        )

    def test_two_services(self):
        lower = service(f"{FS}/>", "a", 'domain="one"')
        self.check(
            [
                (
                    service(f"{FS}/>", "a") + service(f"{SCRIPT}/>"),
                    "stack-order app fs",
                    "stack-colocation app fs",
                ),
                (
                    DOMAINS + lower + service(f"{SCRIPT}/>", more='depend="service:a"'),
                    "stack-colocation app fs",
                ),
                (DOMAINS + lower + service(f"{SCRIPT}/>", more='depend="service:a" domain="one"'),),
                (
                    service('<ip address="192.0.2.1/24"/>', "a") + service('<ip address="192.0.2.1"/>'),
                    "duplicate-instance 192.0.2.1/24 192.0.2.1",
                ),
            ]
        )

    def test_references(self):
        def twice(body):
            return service(body, "a") + service(body)

        defined = f'<resources>{VG}/>{FS}/>{SHARED}/>{SCRIPT}/><nfsclient name="all" target="*"/></resources>'
        self.check(
            [
                (defined + service('<fs ref="fs"><lvm ref="vg"/></fs>'), "stack-order fs vg"),
                (
                    defined
                    + twice('<clusterfs ref="gfs"><nfsclient ref="all"/></clusterfs><script ref="app"/>'),
                ),
                (defined + twice('<fs ref="fs"/>'), "duplicate-instance fs fs"),
                (defined + service('<fs ref="vg"/>'), "unknown-reference vg"),
                (defined + '<vm name="guest" domain="nowhere"/>', "unknown-reference nowhere"),
                (service('<fs name="fs" device="/dev/a"/>'), "missing-parameter fs"),
                (service(f"{SCRIPT}/>{SCRIPT}/>"), "invalid-parameter app"),
                (f"{FS}/>", "not-followed"),
            ]
        )

    def test_fence_methods(self):
        text = conf(
            "",
            '<fence><method name="1"><device name="ipmi2" passwd="hunter2"/></method></fence>',
            '<fencedevices><fencedevice name="ipmi" agent="fence_ipmilan" passwd="hunter2"/></fencedevices>',
        )
        self.assertEqual(
            sorted(map(brief, self.findings(text))), ["missing-parameter beta", "unknown-reference ipmi2"]
        )
        self.assertNotIn("hunter2", self.lint("input").stdout)

    def test_advice_is_to_nest_and_fix_changes_nothing(self):
        text = conf(service(f"\n{FS}>\n{VG}/></fs>"))
        (finding,) = self.findings(text)
        self.assertEqual((finding["line"], finding["fix"]), (7, "nest fs inside vg, in one service"))
        self.assertEqual(self.lint("--fix", "input").returncode, 1)
        self.assertEqual((self.folder / "input").read_text(), text)

    def test_bad_files(self):
        self.check_refused(conf("<service name='s'>"), 7, "")
        self.check_refused(conf("").replace(' name="beta"', ""), 4, "name")
