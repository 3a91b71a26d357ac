"""A need that a comment or the facts file declares is judged, drawn and fixed like any other."""

from support.linting import CRM_PAIR, MOUNT, NODES, UNORDERED, UNPLACED, LintCase, brief, cib, primitive

PAIR = f"{NODES}primitive fs {MOUNT}\nprimitive app systemd:shop\n"
NEED = "# ocf-lint: app needs fs\n"
DATABASE = "primitive db ocf:pacemaker:Stateful\nclone dbs db meta promotable=true\n"


class DeclaredNeeds(LintCase):
    def test_in_each_format(self):
        for text in (PAIR + NEED, (PAIR + NEED).replace("\n", "\r\n"),
                     f"pcs resource create fs {MOUNT}\npcs resource create app systemd:shop {NEED}",
                     cib(primitive("fs", MOUNT) + "<!-- ocf-lint:\n app needs fs -->"
                         + primitive("app", "Dummy"))):
            self.check_errors([(text, UNORDERED, UNPLACED)])

    def test_forms(self):
        self.check_errors([
            (NEED + "group g fs app\n",),
            (NEED + "group g app fs\n", UNORDERED),
            ("# ocf-lint: app needs fs anywhere\n", UNORDERED),
            (DATABASE + "# ocf-lint: app needs fs, dbs anywhere\ngroup g fs app\n", "stack-order app db"),
            (DATABASE + "# ocf-lint: app needs dbs:promoted\norder o dbs:promote app:start\n"
             "colocation c inf: app dbs\n", "stack-colocation app db"),
            ("primitive a Dummy\nprimitive b Dummy\ngroup g app a\ngroup h b fs\n# ocf-lint: g needs h\n",
             UNORDERED, UNPLACED),
        ], before=PAIR)

    def test_a_need_that_a_profile_knows_is_reported_once(self):
        self.assertEqual(self.errors(CRM_PAIR + NEED), [UNPLACED, UNORDERED])

    def test_it_is_drawn_and_fixed(self):
        path = self.write("input.crm", PAIR + NEED)
        self.assertIn("no order, no colocation", self.lint("--graph", "dot", path.name).stdout)
        self.assertEqual(self.lint("--fix", path.name).returncode, 0)
        self.assertRegex(path.read_text(), r"(?s)order .* fs app.*colocation .* app fs")

    def with_facts(self, entry):
        self.write("facts.toml", f"[needs]\n{entry}\n")
        found = self.findings(PAIR + "op_defaults timeout=1h\n", "--facts", "facts.toml")
        return sorted(f"{one['severity']} {brief(one)}" for one in found)

    def test_in_the_facts_file(self):
        self.assertEqual(self.with_facts('app = ["fs"]'), [f"error {UNPLACED}", f"error {UNORDERED}"])
        self.assertEqual(self.with_facts('app = "fs anywhere"'), [f"error {UNORDERED}"])
        self.assertEqual(self.with_facts('app = "sf"'), ["warning invalid-need sf app"])
        self.assertEqual(self.with_facts('other = "cluster"'), [])

    def test_a_bad_entry_in_the_facts_file_is_refused(self):
        self.write("facts.toml", '[needs]\napp = "fs db"\n')
        run = self.lint("--facts", "facts.toml", self.write("input", PAIR).name)
        self.assertEqual(run.returncode, 2)
        self.assertIn("facts.toml:2: 'fs db' is not NAME", run.stderr)
