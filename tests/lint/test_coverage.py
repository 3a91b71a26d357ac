"""A run says what it did not check, and CI can tell old findings from new ones."""

import gzip
import json

from support.linting import CRM_PAIR, PCS_PAIR, LintCase

SAFE = CRM_PAIR + "group g fs app\n"
STRANGER = "primitive own ocf:site:own\n"
OVERLAY = '<stackable version="1" agents="ocf:site:own"/>'


class Coverage(LintCase):
    def coverage(self, *words):
        return json.loads(self.lint("--format", "json", *words).stdout)["coverage"]

    def last_line(self, *words):
        return self.lint(*words).stdout.splitlines()[-1]

    def test_a_whole_pass(self):
        self.write("a.crm", SAFE + "primitive fence stonith:fence_sbd devices=/dev/sdx\n")
        self.assertEqual(self.last_line("a.crm"), "3 of 3 resources checked")
        self.assertEqual(self.lint("--strict", "a.crm").returncode, 0)

    def test_a_resource_without_a_profile_is_a_gap(self):
        self.write("a.crm", SAFE + STRANGER)
        self.assertEqual(self.last_line("a.crm"), "2 of 3 resources checked; no profile for 1")
        coverage = self.coverage("a.crm")
        self.assertEqual((coverage["resources"], coverage["checked"]), (3, 2))
        (gap,) = coverage["without_profile"]
        self.assertEqual([gap[key] for key in ("resource", "agent", "file", "line")],
                         ["own", "ocf:site:own", "a.crm", 6])
        self.assertEqual(self.lint("a.crm").returncode, 0)
        strict = self.lint("--strict", "a.crm")
        self.assertEqual(strict.returncode, 1)
        self.assertIn("a.crm:6: not checked: no profile says what own (ocf:site:own)", strict.stderr)

    def test_an_overlay_closes_the_gap(self):
        self.write("a.crm", SAFE + STRANGER)
        self.write("overlays/own.xml", OVERLAY)
        self.assertEqual(self.lint("--strict", "--profiles", "overlays", "a.crm").returncode, 0)

    def test_a_skipped_file_is_a_gap(self):
        self.write("site/a.crm", SAFE)
        self.write("site/notes.txt", "nothing about clusters\n")
        self.assertEqual(self.lint("--strict", "site").returncode, 0)
        self.write("site/cib.xml", "<other/>")
        self.assertEqual(self.last_line("site"), "2 of 2 resources checked; 1 file skipped")
        self.assertEqual([gap["file"] for gap in self.coverage("site")["skipped"]], ["site/cib.xml"])
        self.assertEqual([self.lint(*flag, "site").returncode for flag in ([], ["--strict"])], [0, 1])

    def test_a_packed_or_malformed_neighbour_is_skipped(self):
        self.write("site/a.crm", SAFE)
        self.write("site/cib.xml.gz", gzip.compress(b"<cib/>"))
        self.write("site/r0.res", "resource r0 {\n  device /dev/drbd0;\n")
        self.assertEqual(self.last_line("site"), "2 of 2 resources checked; 2 files skipped")
        self.assertEqual(self.lint("site").returncode, 0)

    def test_what_is_not_followed_stays_a_gap_when_its_rule_is_off(self):
        self.write("a.sh", PCS_PAIR + "pcs resource group add g fs app\npcs $(cat more)\n")
        self.write(".ocf-lint.toml", '[severity]\nnot-followed = "off"\n')
        self.assertEqual(self.last_line("a.sh"), "2 of 2 resources checked; 1 place not followed")
        self.assertEqual([self.lint(*flag, "a.sh").returncode for flag in ([], ["--strict"])], [0, 1])

    def test_every_form_of_output_has_it(self):
        self.write("a.crm", SAFE + STRANGER)
        for words in ["--format", "github"], ["--format", "sarif"], ["--diff"], ["--graph", "dot"], ["--fix"]:
            with self.subTest(words):
                run = self.lint(*words, "a.crm")
                self.assertIn("2 of 3 resources checked; no profile for 1", run.stdout + run.stderr)

    def test_the_graph_shows_every_resource(self):
        self.write("a.crm", SAFE + STRANGER + "primitive vip IPaddr2 ip=192.0.2.1\n")
        for language, between in ("dot", "\\n"), ("mermaid", "<br>"):
            graph = self.lint("--graph", language, "a.crm").stdout
            self.assertIn(f'"vip{between}IPaddr2"', graph)
            self.assertIn(f'"own{between}own, no profile"', graph)


class OldFindings(LintCase):
    def stale(self, *inputs):
        run = self.lint("--format", "json", "--baseline", "baseline.toml", *inputs)
        return [(found["file"], found["resources"], found["message"].split(" no longer")[0].split()[-1])
                for found in json.loads(run.stdout)["findings"] if found["rule"] == "unused-waiver"]

    def test_baseline_entries_that_no_longer_match_are_reported(self):
        self.write("a.crm", CRM_PAIR)
        gone = self.write("b.crm", CRM_PAIR + "order o fs app\n")
        self.lint("--write-baseline", "baseline.toml", "a.crm", "b.crm")
        self.assertEqual(self.stale("a.crm", "b.crm"), [])
        self.write("a.crm", CRM_PAIR + "colocation c inf: app fs\n")
        self.assertEqual(self.stale("b.crm"), [], "a.crm was not checked")
        self.assertEqual(self.stale("a.crm"), [("baseline.toml", ["app", "fs"], "stack-colocation")])
        self.write("a.crm", CRM_PAIR)
        gone.unlink()
        self.assertIn(("baseline.toml", ["app", "fs"], "stack-colocation"), self.stale("a.crm"))

    def fingerprints(self, text):
        results = json.loads(self.lint("--format", "sarif", self.write("a.crm", text).name).stdout)
        return [result["partialFingerprints"]["ocfLintFinding/v1"] for result in results["runs"][0]["results"]
                if result["level"] == "error"]

    def test_sarif_fingerprints_outlast_an_edit_and_tell_findings_apart(self):
        text = CRM_PAIR + "primitive d Dummy stat=1 faek=2\n"
        before = self.fingerprints(text)
        self.assertEqual(len(set(before)), 4)
        self.assertEqual(self.fingerprints("# moved\n\n" + text), before)
        self.assertEqual(len(set(before) - set(self.fingerprints(text + "order o fs app\n"))), 1)
