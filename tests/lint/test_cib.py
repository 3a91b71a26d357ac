import bz2
import json

from support.linting import BIND, MOUNT, UNORDERED, UNPLACED, LintCase, cib, primitive

FS, APP = primitive("fs", MOUNT), primitive("app", BIND)
WITH = '<rsc_colocation id="c" rsc="app" with-rsc="fs" score="INFINITY"/>'


class Forms(LintCase):
    def test_old_spellings_tags_and_references(self):
        drbd = (
            '<master id="m"><meta_attributes id="mm"><nvpair id="n" name="notify" value="true"/>'
            '</meta_attributes>'
            + primitive("drbd", "drbd drbd_resource=r0", "linbit")
            + "</master>"
            + primitive("fs", "Filesystem device=/dev/drbd0 directory=/x fstype=xfs")
        )
        promoted = (
            '<rsc_order id="o" first="m" first-action="promote" then="fs" '
            'then-action="start" score="INFINITY"/>'
            '<rsc_colocation id="c" rsc="fs" with-rsc="m" with-rsc-role="Master" score="1000000"/>'
        )
        twin = (
            '<primitive id="twin" class="ocf" provider="heartbeat" type="Filesystem">'
            '<instance_attributes id-ref="{}"/></primitive>'
        )
        self.check_errors(
            [
                (cib(), UNORDERED, UNPLACED),
                (cib(f'<group id="g">{FS}{APP}</group>'),),
                (cib(constraints=WITH + '<rsc_order id="o" first="fs" then="app" score="0"/>'), UNORDERED),
                (
                    cib(
                        constraints=WITH + '<rsc_order id="o" first="fs" then="t"/>',
                        more='<tags><tag id="t"><obj_ref id="app"/></tag></tags>',
                    ),
                ),
                (
                    cib(constraints=WITH + '<rsc_order id="o" first="fs" then="app" symetrical="false"/>'),
                    "unknown-parameter fs app",
                ),
                (cib(drbd, promoted),),
                (cib(FS + twin.format("fs-p")), "duplicate-instance fs twin"),
                (
                    cib(
                        FS + '<bundle id="b"><podman image="i"/><storage>'
                        '<storage-mapping id="s" source-dir="/srv/data/b" target-dir="/b"/>'
                        '</storage></bundle>'
                    ),
                    "stack-order b fs",
                    "stack-colocation b fs",
                ),
            ]
        )
        self.assertIn("unknown-reference ghost", self.errors(cib(twin.format("ghost"))))

    def test_standard_input_and_scheduler_inputs(self):
        self.assertIn("<stdin>:7:1: error", self.lint("-", stdin=cib()).stdout)
        text = cib().encode()
        for packed in bz2.compress(text), bz2.compress(text[:99]) + bz2.compress(text[99:]):
            self.assertEqual(self.errors(packed), [UNPLACED, UNORDERED])

    def test_a_folder_is_searched_and_one_bad_file_hides_no_other(self):
        self.write("report/a/pe-input-1.bz2", bz2.compress(cib().encode()))
        self.write("report/b/cib.xml", cib()[:-9])
        self.write("report/pom.xml", "<project/>")
        self.write("report/README.md", "Run\n\n    pcs resource create x Dummy\n")
        self.write("report/build.sh", "#!/bin/sh\nfor x in a; do make; done\npcs status\n")
        self.write("report/logo.png", b"\x89PNG\0")
        run = self.lint("--format", "json", "report")
        report = json.loads(run.stdout)
        self.assertEqual(run.returncode, 2)
        self.assertEqual({finding["file"] for finding in report["findings"]}, {"report/a/pe-input-1.bz2"})
        self.assertEqual([unread["file"] for unread in report["unread"]], ["report/b/cib.xml"])

    def test_a_folder_without_a_configuration_does_not_pass(self):
        self.write("empty/notes.txt", "order more disks\n")
        self.assertEqual(self.lint("empty").returncode, 2)


class BadInput(LintCase):
    def test_each_is_refused_with_its_line_and_cause(self):
        for text, line, cause in [
            ("", 0, "empty"),
            ("Dear all,\n", 1, "not a cluster's configuration"),
            ("<html/>", 1, "not a Pacemaker CIB"),
            ("<resources/>", 1, "--one-cluster"),
            (cib().replace("</resources>", "</resource>"), 8, "malformed XML"),
            (cib().replace('id="app"', 'id="app" id="b"'), 7, "malformed XML"),
            ('<!DOCTYPE cib [\n<!ENTITY a "b">]>' + cib(), 2, "entity declarations"),
            (cib(FS + "\n" + FS), 7, "used twice"),
            (cib("<primitve/>"), 6, "cannot stand inside"),
            (cib(constraints='<rsc_order id="o" first="fs"/>'), 10, "needs the attribute 'then'"),
            ("<cib>" * 200, 1, "limit of 100"),
            (bz2.compress(cib().encode())[:-9], 0, "cut short"),
            (bz2.compress(b" " * (1 << 20)) * 65, 0, "limit of 64 MiB"),
        ]:
            self.check_refused(text, line, cause)

    def test_wrong_usage(self):
        for words in (
            [],
            ["missing"],
            ["--format", "yaml", "-"],
            ["--fix", "-"],
            ["--fix", "--diff", "x"],
            ["--explain", "x"],
        ):
            with self.subTest(words):
                run = self.lint(*words)
                self.assertEqual((run.returncode, run.stderr[:10]), (2, "ocf-lint: "))
