"""DRBD's files and corosync.conf, as facts about the cluster beside them."""

import platform
import re
from pathlib import Path

from lint.readers import ReaderCase
from support import OCF_LINT, needs
from support.linting import PRACTICE

DRBDADM = Path("/usr/sbin/drbdadm")
DRBDADM_84 = Path("/lib/drbd/drbdadm-84")
GUARD = "options { quorum majority; }"
HANDLER = 'handlers { fence-peer "/bin/fence \\"a;b}\\" #c"; }'


def resource(name="r0", minor=0, more=GUARD, device=None, host="alpha"):
    device = device or f"device /dev/drbd{minor}; disk /dev/vg/{name}; meta-disk internal;"
    return (f"resource {name} {{\n  {device}\n  {more}\n"
            f"  on {host} {{ address 192.0.2.1:{7700 + minor}; }}\n"
            f"  on beta {{ address 192.0.2.2:{7700 + minor}; }}\n}}\n")


def cluster(device="/dev/drbd1", meta=""):
    """The mount follows r0."""
    clones = "".join(f"primitive d{n} ocf:linbit:drbd params drbd_resource=r{n}\n"
                     f"clone c{n} d{n} meta promotable=true notify=true {meta}\n" for n in (0, 1))
    return (f"op_defaults timeout=300s\n{clones}"
            f"primitive fs Filesystem device={device} directory=/srv fstype=ext4\n"
            "order o Mandatory: c0:promote fs:start\ncolocation c inf: fs c0:Promoted\n")


def corosync(*names, key="name"):
    nodes = "".join(f"  node {{\n    {key}: {name}\n    nodeid: {n}\n  }}\n"
                    for n, name in enumerate(names, 1))
    return f"# café\ntotem {{\n  version: 2\n}}\nnodelist {{\n{nodes}}}\n"


BOTH = resource() + resource("r1", 1)
ON_R1 = ("error stack-order fs d1", "error stack-colocation fs d1")
UNGUARDED = "warning drbd-without-fencing r0"


class Beside(ReaderCase):
    def findings(self, *arguments):
        return [one for one in super().findings(*arguments) if one["rule"] not in PRACTICE]


class Drbd(Beside):
    name = "r.res"

    def test_each_way_to_name_a_device(self):
        for device, path in (("device /dev/drbd1;", "/dev/drbd1"), ("device minor 1;", "/dev/drbd1"),
                             ('device "/dev/drbd_b" minor 1;', "/dev/drbd_b"),
                             ("device drbd_b minor 1;", "/dev/drbd1"),
                             ("volume 0 { device minor 2; } volume 1 { device minor 1; }", "/dev/drbd1"),
                             ("device minor 2; on gamma { device minor 1; }", "/dev/drbd1"),
                             ("device minor 1; disk /dev/sdb1;", "/dev/drbd/by-disk/sdb1")):
            with self.subTest(device):
                self.write("a.crm", cluster(path))
                self.assert_finds(self.lint(resource() + resource("r1", 1, device=device), "a.crm"), *ON_R1)
        self.write("a.crm", cluster("/dev/drbd0"))
        self.assert_finds(self.lint(BOTH, "a.crm"))

    def test_a_facts_file_has_the_last_word(self):
        self.write("a.crm", cluster())
        self.assert_finds(self.lint(BOTH, "a.crm", "--facts", self.write("f", '[drbd]\n"/dev/drbd1" = "r0"')))

    def test_which_configurations_they_join(self):
        layouts = (("a.crm", "r.res", ON_R1), ("a.crm", "drbd.d/r.res", ON_R1),
                   ("var/lib/pacemaker/cib/a.crm", "etc/drbd.d/r.res", ON_R1), ("one/a.crm", "two/r.res", ()))
        for n, (own, beside, expected) in enumerate(layouts):
            with self.subTest(beside):
                paths = self.write(f"{n}/{own}", cluster()), self.write(f"{n}/{beside}", BOTH)
                self.assert_finds(self.findings(str(n)), *expected)
                self.assert_finds(self.findings(*paths), *ON_R1)
                self.assert_finds(self.findings("--one-cluster", *paths[::-1]), *ON_R1)
                self.assert_finds(self.findings(paths[0]))
        self.assert_finds(self.findings("0", "3/one"), *ON_R1)
        self.assert_finds(self.findings("1/drbd.d", "3/one"), *ON_R1)

    def test_what_several_clusters_share_is_reported_once(self):
        for name in "ab":
            self.write(f"{name}.crm", cluster("/dev/drbd0"))
        self.write("r.res", resource(more=""))
        self.assert_finds(self.findings("."), UNGUARDED + " d0")
        run = self.call(OCF_LINT, ".")
        self.assertIn("3 files checked", run.stdout + run.stderr)

    def test_common_and_include(self):
        self.write("etc/drbd.conf", 'include "drbd.d/global_common.conf";\ninclude "/etc/drbd.d/*.res";\n')
        self.write("etc/drbd.d/r0.res", resource(more=""))
        for common, expected in (("", [UNGUARDED]), (GUARD, [])):
            self.write("etc/drbd.d/global_common.conf", f"common {{ {common} }}\n")
            for operand in ("etc", "etc/drbd.conf", "etc/drbd.d/r0.res"):
                self.assert_finds(self.findings("--strict", operand), *expected)
        self.write("etc/drbd.d/r0.res", resource(more='template-file "own.conf";'))
        self.write("etc/drbd.d/own.conf", "common { net { protocol C; } }\n")
        self.assert_finds(self.findings("etc/drbd.conf"), UNGUARDED)

    def test_an_include_never_leaves_the_folder(self):
        outside = self.write("other/r0.res", resource(more=""))
        for pattern in (outside, "../other/*.res"):
            run = self.call(OCF_LINT, self.write("copy/drbd.conf", f'include "{pattern}";\n'))
            self.assertIn(f"skipped {pattern}: ", run.stderr)
            self.assertNotIn("fencing", run.stdout)

    def test_two_primaries(self):
        dual = resource(more=GUARD + " net { allow-two-primaries; }")
        self.write("a.crm", cluster("/dev/drbd0"))
        self.assert_finds(self.lint(dual, "a.crm"), "warning two-primaries fs d0")
        self.assert_finds(self.lint(dual.replace("primaries;", "primaries no;"), "a.crm"))
        self.write("a.crm", "op_defaults timeout=300s\n"
                   "primitive fs Filesystem device=/dev/drbd0 directory=/srv fstype=xfs\n")
        self.assert_finds(self.lint(dual, "a.crm"), "warning two-primaries fs r0")
        self.write("a.crm", cluster("/dev/drbd0", "promoted-max=2").replace("ext4", "gfs2"))
        self.assert_finds(self.lint(dual, "a.crm"))
        self.assert_finds(self.lint(resource(), "a.crm"), "warning two-primaries d0")

    def test_a_slip_is_one_finding(self):
        for text, finding in ((resource(more="options { quorom majority; }"), "unknown-parameter r0"),
                              (resource(more="net { quorum majority; }"), "unknown-parameter r0"),
                              (resource(more="options { quorum Majority; }"), "invalid-parameter r0"),
                              (resource() + resource(), "invalid-parameter r0"),
                              (resource() + resource("r1"), "invalid-parameter r1 r0")):
            self.assert_finds(self.lint(text), "error " + finding)

    def test_what_is_refused(self):
        for text, cause in ((resource()[:-2], ":1: this section is not closed"),
                            (resource() + "}", ":7: this '}'"),
                            (resource(more="net { protocol C }"), ":3: this statement does not end"),
                            (resource(more="net { protocol C\nquorum off; }"), ":3: this option has"),
                            (resource(more='net { a "b; }'), ":3: this quote"),
                            (resource().replace("drbd0;", "drbd0"), ":2: a device has"),
                            (resource().replace("resource", "resorce"), ":1: this is not 'resource NAME"),
                            (resource("{{ name }}"), "a template"),
                            (resource(more="a { " * 200), "limit of 100")):
            self.assert_refused(text, cause)

    def test_the_secret_is_not_shown(self):
        for net in ('shared-secret "hunter2"; fencing x;', 'shared-secret "hunter2;',
                    "shared-secret a hunter2;",
                    "allow-two-primaries shared-secret hunter2;", "fencing dont-care shared-secret hunter2;"):
            self.assert_never_shown("hunter2", resource(more=f"net {{ {net} }}"))

    def test_the_same_however_saved(self):
        text = "# café\n" + resource(more="net { fencing resource-only; } # x")
        self.assert_same_however_saved(text, tabs=text.replace(" ", "\t"))

    @needs(DRBDADM, DRBDADM_84)
    def test_drbdadm_reads_the_same(self):
        """Its dump of a sample has the sample's findings, and what we refuse it refuses."""
        self.write("a.crm", cluster())
        start = "global { usage-count no; disable-ip-verification; }\nskip { a { b } }\n"
        second = "volume 3 { device minor 1; disk /dev/b; meta-disk internal; }"
        for program, common, more in ((DRBDADM, "", ""), (DRBDADM, GUARD, ""),
                                      (DRBDADM, GUARD, "options { quorum off; }"),
                                      (DRBDADM, HANDLER, "net { fencing resource-only; }"),
                                      (DRBDADM, "net { fencing resource-and-stonith; }", ""),
                                      (DRBDADM, "net { allow-two-primaries; }", GUARD),
                                      (DRBDADM, "", "net { quorum all; }"),
                                      (DRBDADM, "", "net { protocol C }"),
                                      (DRBDADM, "", "options { quorum ALL; }"),
                                      (DRBDADM_84, HANDLER, "disk { fencing resource-only; }"),
                                      (DRBDADM_84, "protocol C; syncer { rate 9M; }", HANDLER)):
            with self.subTest(common + more):
                host = platform.node()
                self.write(self.name, f"{start}common {{ {common} }}\n{resource(more=more, host=host)}"
                           + resource("r1", 1, more, second, host))
                dump = self.call(program, "-c", self.name, "dump", "all")
                alone = self.call(OCF_LINT, self.name)
                self.assertEqual(dump.returncode == 0, alone.returncode == 0, dump.stderr + alone.stdout)
                if dump.returncode == 0:
                    ours = [one["message"] for one in self.findings("a.crm", self.name)]
                    self.assertTrue(any(re.search("by-res/r1/3|d1", message) for message in ours))
                    self.assertEqual([one["message"] for one in self.lint(dump.stdout, "a.crm")], ours)


class Corosync(Beside):
    name = "corosync.conf"
    RULE = "resource-affinity: a\n\tresources vm:1,vm:2,vm:3,vm:4\n\taffinity negative\n"
    CROWDED = "affinity-conflict a vm:1 vm:2 vm:3 vm:4"

    def test_it_names_the_nodes(self):
        self.write("ha/rules.cfg", self.RULE)
        self.assert_finds(self.lint(corosync(*"abc"), "ha"), "error " + self.CROWDED)
        self.assert_finds(self.lint(corosync(*"abcd"), "ha"))
        self.assert_finds(self.lint(corosync(*"abcd", key="ring0_addr"), "ha"))
        addresses = [f"192.0.2.{n}" for n in range(3)]
        self.assert_finds(self.lint(corosync(*addresses, key="ring0_addr"), "ha"), "warning " + self.CROWDED)

    def test_two_that_differ_tell_nothing(self):
        self.write("rules.cfg", self.RULE)
        self.write("old.conf", corosync(*"abcde"))
        self.write(self.name, corosync(*"abc"))
        self.assert_finds(self.findings("."), "warning " + self.CROWDED)

    def test_alone(self):
        self.assert_finds(self.lint(corosync(*"abc")))
        text = corosync(*"abc").replace("nodeid: 3", "nodeid: 1")
        self.assert_finds(self.lint(text), "error invalid-parameter c")
        self.assert_same_however_saved(text, tabs=text.replace(" ", "\t"))
        self.assert_refused(text[:-2], ":5: this section is not closed")
        self.assert_refused(text.replace("version:", "version"), ":3: this line is not")
        self.assert_never_shown("hunter2", text.replace("version: 2", "key hunter2"))
