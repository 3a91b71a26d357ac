"""Slips that are made in correct configurations are noticed. docs/explanation/mutations.md has the method."""

import json
from pathlib import Path

from support import OCF_LINT, SOURCE
from support.linting import LintCase, brief

CORRECT = Path(__file__).parent / "correct"


class Mutations(LintCase):
    def measure(self, lint, folder=CORRECT):
        run = self.call(SOURCE / "scripts/check-mutations", "--json", lint, folder)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)

    def test_the_correct_configurations_get_no_finding_at_all(self):
        run = self.call(OCF_LINT, "--format", "json", "--strict", *sorted(CORRECT.iterdir()),
                        OCF_ROOT="/nonexistent")
        self.assertEqual([f"{one['file']}: {brief(one)}" for one in json.loads(run.stdout)["findings"]], [])

    def test_most_slips_are_noticed(self):
        table = self.measure(OCF_LINT)
        self.assertGreater(table["all"]["made"], 200)
        self.assertGreaterEqual(table["all"]["matter_noticed"] / table["all"]["matter"], 0.9, table)
        for kind, row in table.items():
            self.assertGreaterEqual(row["matter_noticed"] / row["matter"], 0.8, kind)

    def test_a_linter_that_finds_nothing_notices_nothing(self):
        blind = self.write("blind", "#!/bin/sh\necho '{\"findings\": []}'\n", 0o755)
        self.assertEqual(self.measure(blind)["all"]["noticed"], 0)
