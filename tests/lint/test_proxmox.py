"""Proxmox's resources.cfg, rules.cfg and groups.cfg."""

from lint.readers import ReaderCase
from support import OCF_LINT, SOURCE


def services(numbers):
    return ",".join(f"vm:{number}" for number in numbers)


def on(name, nodes, *numbers):
    return f"node-affinity: {name}\n\tresources {services(numbers)}\n\tnodes {nodes}\n\n"


def together(name, *numbers, affinity="positive"):
    return f"resource-affinity: {name}\n\tresources {services(numbers)}\n\taffinity {affinity}\n\n"


def apart(name, *numbers):
    return together(name, *numbers, affinity="negative")


class Rules(ReaderCase):
    name = "rules.cfg"

    def facts(self, count):
        return "--facts", self.write("facts.toml", f"nodes = {[f'n{n + 1}' for n in range(count)]}\n")

    def test_a_finding_is_at_its_rule_and_names_the_others(self):
        found = self.lint(together("a", 1, 2) + together("b", 2, 3) + apart("c", 1, 3) + apart("d", 1, 4))
        self.assert_finds(found, "error affinity-conflict a vm:1 vm:2", "error affinity-conflict b vm:2 vm:3",
                          "error affinity-conflict c vm:1 vm:3")
        self.assertEqual([one["line"] for one in found], [1, 5, 9])
        self.assertEqual(found[2]["message"],
                         "rule c is dropped: it parts services that are kept together by a and b")

    def test_each_check_has_its_words(self):
        for text, words in ((on("a", "n1", 1) + on("b", "n2", 1), "vm:1 also gets its nodes from b"),
                            (apart("a", 1, 1), "fewer than two"),
                            (apart("a", 1, 2) + on("b", "n1:2,n2", 1), "from b, with unequal priorities"),
                            (together("a", 1, 2) + on("b", "n1", 1) + on("c", "n1", 2), "rules: b and c"),
                            (apart("a", 1, 2) + on("b", "n1", 1, 2), "too few nodes are listed")):
            self.assertIn(words, self.lint(text)[0]["message"])

    def test_the_number_of_nodes_is_a_fact_or_a_guess(self):
        text, finding = apart("a", 1, 2, 3, 4), "affinity-conflict a vm:1 vm:2 vm:3 vm:4"
        self.assert_finds(self.lint(text, *self.facts(3)), "error " + finding)
        self.assert_finds(self.lint(text, *self.facts(4)))
        self.assert_finds(guessed := self.lint(text), "warning " + finding)
        self.assertIn("guess", guessed[0]["message"])
        self.assert_finds(self.lint(text + on("b", "n1,n2,n3,n4", 9)))
        self.assert_finds(self.lint(on("b", "n1,n7", 9), *self.facts(3)), "warning unknown-reference n7 b")

    def test_any_disable_turns_a_rule_off(self):
        self.assert_finds(self.lint(apart("a", 1).rstrip() + "\n\tdisable\n"))
        self.assert_finds(self.lint(apart("a", 1).rstrip() + "\n\tdisable 0\n"),
                          "warning invalid-parameter a")

    def test_the_files_of_a_folder_are_one_cluster(self):
        self.write("ha/resources.cfg", "vm: 1\n\tgroup g\n\nvm: 2\n\tgroup h\n\nct: 3\n")
        self.write("ha/groups.cfg", "group: g\n\tnodes n1\n\trestricted 1\n")
        self.write("ha/rules.cfg", on("a", "n2", 1, 3))
        self.write("ha/storage.cfg", "dir: local\n\tpath /var/lib/vz\n")
        self.write("ha/api.yaml", "group: g\nversion: v1\n")
        self.assert_finds(self.findings("ha", "ha/rules.cfg"), "error affinity-conflict g vm:1",
                          "error unknown-reference h vm:2", "error affinity-conflict a vm:1 vm:3",
                          "error unknown-reference vm:3 a")
        self.assert_finds(self.findings("ha/rules.cfg"))
        self.assert_finds(self.findings("ha/resources.cfg"))

    def test_an_empty_file_is_given_and_defines_nothing(self):
        self.write("resources.cfg", "")
        self.assert_finds(self.lint(on("a", "n1", 1), "resources.cfg"), "error unknown-reference vm:1 a")

    def test_what_proxmox_passes_over(self):
        rule = on("a", "n1", 1).rstrip() + "\n"
        for text, *expected in ((rule + "\tstrikt 1\n", "error unknown-parameter a"),
                                (rule + "\tnovelty 1\n", "warning unknown-parameter a"),
                                (rule + "\tstrict yes\n", "error invalid-parameter a"),
                                (rule + "\tnodes n2\n", "error invalid-parameter a"),
                                (rule + "\n\tstrict 1\n", "error invalid-parameter"),
                                (rule + "\n" + rule, "error invalid-parameter a"),
                                (rule + apart("b", 1, 2), "error invalid-parameter b"),
                                (on("a", "n1:high", 1), "error invalid-parameter a"),
                                (rule.replace("affinity", "afinity"), "error invalid-parameter a"),
                                ("node-affinity: a\n\tnodes n1\n", "error missing-parameter a"),
                                ("vm: 1\n\tstate running\n", "error invalid-parameter vm:1")):
            with self.subTest(text):
                self.assert_finds(self.lint(text), *expected)

    def test_the_same_however_saved(self):
        text = "# café\n" + together("a", 1, 2) + apart("b", 1, 2)
        self.assert_same_however_saved(text, spaces=text.replace("\t", "    "), tabs=text.replace(" ", "\t"),
                                       cr=text.replace("\n", "\r"))

    def test_large_inputs_and_limits(self):
        chain = "".join(together(f"t{n}", n, n + 1) + apart(f"a{n}", n, n + 1) for n in range(5000))
        found = self.lint(chain)
        self.assertEqual(len(found), 10000)
        self.assertIn("and 4994 more", found[0]["message"])
        self.assert_refused("".join(on(f"r{n}", "n1", 1) for n in range(201)), "limit of 200 rules name vm:1")

    def test_the_check_script_can_pass_and_fail(self):
        self.write("cases/x.cfg", apart("wide", 1, 2, 3, 4) + apart("fine", 5, 6))
        for dropped, status in (("wide", 0), ("fine", 1)):
            self.write("cases/x.cfg.expect", f"Drop rule '{dropped}', because.\n")
            run = self.call(SOURCE / "scripts/check-proxmox-rules", "cases", OCF_LINT)
            self.assertEqual(run.returncode, status, run.stdout)
