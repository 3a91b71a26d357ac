"""Waivers, severities, baselines, facts, and clusters of several files."""

import json

from support.linting import (
    BIND,
    CRM_PAIR,
    MOUNT,
    NODES,
    PCS_PAIR,
    UNORDERED,
    UNPLACED,
    LintCase,
    brief,
    cib,
    primitive,
)

WAIVER = '[[waiver]]\nrule = "stack-order"\nreason = "it waits"\n'


class Waivers(LintCase):
    def unused(self, text):
        return [
            (found["file"], found["line"])
            for found in self.findings(text)
            if found["rule"] == "unused-waiver"
        ]

    def test_inline(self):
        fs, app = f"primitive fs {MOUNT}\n", f"primitive app {BIND}"
        allow = "ocf-lint: allow stack-order because it waits"
        self.check_errors(
            [
                (f"{fs}# {allow}\n# more\n\n{app}\n", UNPLACED),
                (f"{fs}{app} # {allow}\n", UNPLACED),
                (f"# {allow}\n{fs}{app}\n", UNORDERED, UNPLACED),
                (f"# ocf-lint: allow stack-colocation app fs because one node\n{fs}{app}\n", UNORDERED),
                (f"{fs}{app} meta note=' # {allow}'\n", UNORDERED, UNPLACED),
                (cib(primitive("fs", MOUNT) + f"\n<!-- {allow} -->\n" + primitive("app", BIND)), UNPLACED),
                (
                    f"{PCS_PAIR}pcs resource group add g fs app\n"
                    "# ocf-lint: allow not-followed because only aliases\n. ./x\n",
                ),
                (f"{fs}# ocf-lint: allow stack-order\n{app}\n", "invalid-waiver", UNORDERED, UNPLACED),
                (
                    f"{fs}# ocf-lint: allow stack-order because\n{app}\n",
                    "invalid-waiver",
                    UNORDERED,
                    UNPLACED,
                ),
                (f"{fs}# ocf-lint: allow order because x\n{app}\n", "invalid-waiver", UNORDERED, UNPLACED),
            ]
        )
        self.assertEqual(self.unused(f"# {allow}\n{fs}{app}\n"), [("input", 1)])

    def test_in_the_settings(self):
        self.write("other", "")
        for more, errors, unused in [
            ("", [UNPLACED], []),
            ('resources = ["app"]\nfile = "input"', [UNPLACED], []),
            ('resources = ["db"]', [UNPLACED, UNORDERED], [(".ocf-lint.toml", 2)]),
            ('file = "other"', [UNPLACED, UNORDERED], []),
            ('file = "gone"', [UNPLACED, UNORDERED], [(".ocf-lint.toml", 2)]),
        ]:
            with self.subTest(more):
                self.write(".ocf-lint.toml", WAIVER + more)
                self.assertEqual((self.errors(CRM_PAIR), self.unused(CRM_PAIR)), (errors, unused))

    def test_severities(self):
        self.write(
            "ci/lint.toml",
            '[severity]\nstack-order = "warning"\nstack-colocation = "off"\nshort-timeout = "error"',
        )
        found = self.findings(CRM_PAIR, "--settings", "ci/lint.toml")
        self.assertEqual(
            {(f["rule"], f["severity"]) for f in found},
            {("stack-order", "warning"), ("short-timeout", "error")},
        )

    def test_faulty_settings_are_refused(self):
        self.write("input", CRM_PAIR)
        for text, cause in [
            ('\n[[waiver]]\nrule = "stack-order"', ":2: a waiver needs a reason"),
            (WAIVER + "resource = []", ":4: there is no key 'resource'; did you mean 'resources'"),
            ('[severity]\nstack-ordr = "off"', ":2: there is no rule 'stack-ordr'"),
            ('[severity]\nstack-order = "fatal"', ":2: 'fatal' is not"),
            ("version = 2", ":1: this release reads only version = 1"),
            ("ä = 1", ":1: malformed TOML"),
            ("[!]", ":1: malformed TOML"),
            ("a = [", ":1: malformed TOML"),
            ("a." * 100000 + "b = 1", "limit of 100"),
        ]:
            with self.subTest(cause):
                self.write(".ocf-lint.toml", text)
                run = self.lint("input")
                self.assertEqual(run.returncode, 2)
                self.assertIn(cause, run.stderr)


class Baseline(LintCase):
    def test_only_new_findings_fail(self):
        self.write("input", CRM_PAIR)
        self.write("ci/keep", "")
        self.assertEqual(self.lint("--write-baseline", "ci/known.toml", "input").returncode, 0)
        self.assertEqual(self.findings("\n\n" + CRM_PAIR, "--baseline", "ci/known.toml"), [])
        self.assertEqual(self.lint("--baseline", "ci/known.toml", self.folder / "input").returncode, 0)
        self.write(".ocf-lint.toml", 'baseline = "ci/known.toml"')
        self.assertEqual(self.errors(CRM_PAIR + "primitive a IPaddr2\n"), ["missing-parameter a"])

    def test_version_1_opens(self):
        self.write(
            "known",
            'version = 1\nfinding = [\n  { file = "input", rule = "stack-order", severity = "error", '
            'resources = ["app", "fs"] },\n]\n',
        )
        self.assertEqual(self.errors(CRM_PAIR, "--baseline", "known"), [UNPLACED])

    def test_any_id_survives(self):
        text = CRM_PAIR.replace("primitive app", "primitive 'a\"\\\x1bä'")
        self.write("input", text)
        self.lint("--write-baseline", "known", "input")
        self.assertEqual(self.findings(text, "--baseline", "known"), [])

    def test_an_unread_input_leaves_it_as_it_was(self):
        known = self.write("known", "version = 1\n")
        self.assertEqual(self.lint("--write-baseline", "known", "missing").returncode, 2)
        self.assertEqual(known.read_text(), "version = 1\n")


class Facts(LintCase):
    def with_facts(self, facts, text):
        return self.errors(text, "--facts", self.write("facts.toml", "version = 1\n" + facts))

    def test_nodes(self):
        text = (
            PCS_PAIR + "pcs constraint order fs then app\npcs constraint location 'regexp%.*' avoids beta\n"
        )
        self.assertIn("which nodes there are", self.findings(text)[0]["message"])
        self.assertEqual(self.with_facts('nodes = ["alpha", "beta"]', text), [])
        self.assertEqual(self.with_facts('nodes = ["alpha", "beta", "gamma"]', text), [UNPLACED])

    def test_drbd_devices(self):
        text = NODES + "".join(
            f"primitive d{n} ocf:linbit:drbd drbd_resource=r{n}\nms m{n} d{n} meta notify=true\n"
            for n in (0, 1)
        )
        text += "primitive fs Filesystem device=/dev/drbd7 directory=/x fstype=xfs\n"
        self.assertIn(
            "guess", [found for found in self.findings(text) if found["rule"] == "stack-order"][0]["why"]
        )
        text += "order o m0:promote fs:start\ncolocation c inf: fs m0:Master\n"
        self.assertEqual(self.with_facts('[drbd]\n"/dev/drbd7" = "r0"', text), [])
        self.assertEqual(
            self.with_facts('[drbd]\n"/dev/drbd7" = "r1/0"', text),
            ["stack-colocation fs d1", "stack-order fs d1"],
        )

    def test_host_names_and_links(self):
        text = (
            f"{NODES}primitive ip IPaddr2 ip=192.0.2.9\n"
            "primitive share exportfs directory=/e clientspec=* fsid=1\n"
            "primitive fs Filesystem device=Files.example:/e directory=/x fstype=nfs\ngroup g share ip\n"
        )
        self.assertEqual(self.errors(text), [])
        self.assertEqual(
            self.with_facts('[hosts]\n"files.example" = "192.0.2.9"', text), ["stack-order fs share"]
        )
        text = CRM_PAIR.replace("device=/srv/data/app", "device=/opt/app")
        self.assertEqual(self.with_facts('[paths]\n"/opt" = "/srv/data"', text), [UNPLACED, UNORDERED])


class SeveralFiles(LintCase):
    def report(self, *words):
        run = self.lint("--format", "json", *words)
        return [(f["file"], brief(f)) for f in json.loads(run.stdout)["findings"] if f["severity"] == "error"]

    def test_one_cluster_in_any_mix_of_formats(self):
        self.write("a.xml", "<resources>" + primitive("fs", MOUNT) + "</resources>")
        self.write("b.crm", f"primitive app {BIND}\ncolocation c inf: app fs\n")
        self.write("c.sh", "pcs constraint order fs then app\n")
        self.assertEqual(self.report("--one-cluster", "a.xml", "b.crm"), [("b.crm", UNORDERED)])
        self.assertEqual(self.report("--one-cluster", "."), [])
        self.assertEqual(self.report("b.crm"), [("b.crm", "unknown-reference fs")])
        self.write(".ocf-lint.toml", '[[cluster]]\nfiles = ["a.xml", "b.crm"]')
        self.assertEqual(self.report("a.xml", "b.crm"), [("b.crm", UNORDERED)])
