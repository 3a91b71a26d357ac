"""Each rule has fixtures, fixtures/RULE.*, and their saved report, fixtures/RULE.report.

A fixture is a list of cases, and each is linted alone, after whatever precedes the first. A case begins with
"### what it shows", and lists all of its findings in comments such as "# error RULE RESOURCE...". Those
comments say what is right. The report only shows what changed; to rewrite it, set OCFKIT_REWRITE=1.
In a fixture RULE.folder, each line "#### PATH" begins a file, and the case is the folder of them.
The warnings of a rule in support.linting.PRACTICE count only in that rule's own fixtures.
"""

import json
import os
import re
import shutil
from pathlib import Path

from support import STOCK_AGENTS, needs
from support.linting import PRACTICE, LintCase, brief

FIXTURES = Path(__file__).parent / "fixtures"


def cases_of(rule):
    """Each case's file name, title and text. Blank lines keep it on the lines that it has in its fixture."""
    for path in sorted(FIXTURES.glob(f"{rule}.*")):
        if path.suffix == ".report":
            continue
        preamble, *cases = re.split(r"^(?=### )", path.read_text(), flags=re.M)
        assert cases, f"{path.name} has no case"
        for case in cases:
            yield path.name, case.splitlines()[0], preamble + case
            preamble += "\n" * case.count("\n")


def expected_in(text):
    return sorted(re.findall(r"^# ((?:error|warning) .*)", text, re.M))


class Fixtures(LintCase):
    def setUp(self):
        super().setUp()
        self.env["SYSTEMD_UNIT_PATH"] = str(FIXTURES.parent / "units")
        self.rules = re.findall(r"^## (.*)", self.lint("--explain", "all").stdout, re.M)

    def lay_out(self, name, text):
        if not name.endswith(".folder"):
            return self.write(name, text).name
        shutil.rmtree(self.folder / name, ignore_errors=True)
        _, *parts = re.split(r"^#### (.*)\n", text, flags=re.M)
        for path, content in zip(parts[::2], parts[1::2]):
            self.write(f"{name}/{path}", content.rstrip() + "\n")
        return name

    def check_cases(self, lint):
        for rule in self.rules:
            self.ignored = PRACTICE - {rule}
            for name, title, text in cases_of(rule):
                with self.subTest(f"{name}: {title}"):
                    run = lint("--format", "json", self.lay_out(name, text))
                    self.assertIn(run.returncode, (0, 1), run.stderr)
                    found = [f"{one['severity']} {brief(one)}" for one in json.loads(run.stdout)["findings"]]
                    self.assertEqual(sorted(found), expected_in(text))

    def test_the_fixtures_are_those_of_the_rules(self):
        self.assertEqual({path.name.split(".")[0] for path in FIXTURES.iterdir()}, set(self.rules))

    def test_each_rule_has_a_bad_case_and_a_good_one(self):
        for rule in self.rules:
            with self.subTest(rule):
                raised = [{line.split()[1] for line in expected_in(text)} for _, _, text in cases_of(rule)]
                self.assertTrue(any(rule in names for names in raised), "no case raises it")
                self.assertIn(set(), raised, "no case is free of findings")

    def test_cases_with_the_catalogue(self):
        self.check_cases(self.lint)

    @needs(STOCK_AGENTS / "heartbeat/Filesystem", STOCK_AGENTS / "linbit/drbd")
    def test_cases_with_the_installed_agents(self):
        self.check_cases(lambda *words: self.lint(*words, agents=None))

    def test_the_reports_are_as_saved(self):
        for rule in self.rules:
            self.ignored = PRACTICE - {rule}
            with self.subTest(rule):
                report = "\n".join(
                    f"{title}\n{self.lint(self.lay_out(name, text)).stdout}"
                    for name, title, text in cases_of(rule)
                )
                saved = FIXTURES / f"{rule}.report"
                if os.environ.get("OCFKIT_REWRITE") == "1":
                    saved.write_text(report)
                self.assertEqual(report, saved.read_text())
