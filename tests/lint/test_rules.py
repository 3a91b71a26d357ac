"""What holds for all rules. test_fixtures.py tests each on its own."""

from support import SOURCE
from support.linting import NODES, LintCase


class Rules(LintCase):
    def test_the_reference_is_what_the_rules_say(self):
        pages = self.lint("--explain", "all").stdout
        self.assertIn(self.lint("--explain", "stack-order").stdout, pages)
        manual = (SOURCE / "docs/reference/rules.md").read_text()
        self.assertTrue(manual.endswith(pages), "run scripts/generate-docs")

    def test_a_site_overlay_teaches_a_new_agent(self):
        text = NODES + "primitive a ocf:site:vault door=/x\nprimitive b ocf:site:vault door=/x/\n"
        self.write(
            "overlays/vault.xml",
            '<stackable version="1" agents="ocf:site:vault">'
            '<parameter name="door" type="path"/><identity kind="door" of="door" scope="node"/></stackable>',
        )
        self.assertEqual(self.errors(text), [])
        self.assertEqual(self.errors(text, "--profiles", "overlays"), ["duplicate-instance a b"])
