"""Each case in cases/ begins with "### what it shows", and lists every finding that it gives in comments."""

import re
from pathlib import Path

from support import OCF_LINT, SOURCE, STOCK_AGENTS, needs
from support.linting import NODES, LintCase, brief

CASES = [
    case.split("\n", 1)
    for path in sorted((Path(__file__).parent / "cases").glob("*.crm"))
    for case in path.read_text().split("### ")[1:]
]
AROUND = NODES + "op_defaults timeout=1h\n"


class Rules(LintCase):
    def check_cases(self):
        for name, text in CASES:
            with self.subTest(name):
                found = [
                    f"{finding['severity']} {brief(finding)}" for finding in self.findings(AROUND + text)
                ]
                self.assertEqual(sorted(found), sorted(re.findall(r"^# ((?:error|warning) .*)", text, re.M)))

    def test_cases_with_the_catalogue(self):
        self.check_cases()

    @needs(STOCK_AGENTS / "heartbeat/Filesystem", STOCK_AGENTS / "linbit/drbd")
    def test_cases_with_the_installed_agents(self):
        self.lint = lambda *words: self.call(OCF_LINT, *words)
        self.check_cases()

    def test_the_reference_is_what_the_rules_say(self):
        pages = self.lint("--explain", "all").stdout
        self.assertIn(self.lint("--explain", "stack-order").stdout, pages)
        manual = (SOURCE / "docs/reference/rules.md").read_text()
        self.assertTrue(manual.endswith(pages), "run scripts/generate-docs")

    def test_a_finding_tells_the_whole_story(self):
        report = self.lint(SOURCE / "examples/unsafe.xml").stdout
        for part in (
            '<primitive id="bind-app"',
            '<primitive id="fs-data"',
            "bind-app binds /srv/data/app, which lies in fs-data",
            "if fs-data fails, it is remounted under the running bind-app",
            'first="fs-data" then="bind-app" kind="Mandatory"',
        ):
            self.assertIn(part, report)

    def test_a_site_overlay_teaches_a_new_agent(self):
        text = AROUND + "primitive a ocf:site:vault door=/x\nprimitive b ocf:site:vault door=/x/\n"
        self.write(
            "overlays/vault.xml",
            '<stackable version="1" agents="ocf:site:vault">'
            '<parameter name="door" type="path"/><identity kind="door" of="door" scope="node"/></stackable>',
        )
        self.assertEqual(self.errors(text), [])
        self.assertEqual(self.errors(text, "--profiles", "overlays"), ["duplicate-instance a b"])
