"""What the tests of the drbd-reactor, Proxmox and Kubernetes readers share."""

import json

from support import OCF_LINT, Case


class ReaderCase(Case):
    name = ""  # of the file that `lint` writes

    def findings(self, *arguments):
        run = self.call(OCF_LINT, "--format", "json", *arguments)
        found = json.loads(run.stdout)["findings"]
        self.assertEqual(run.returncode, int(any(one["severity"] == "error" for one in found)), run.stderr)
        return found

    def lint(self, text, *options):
        self.write(self.name, text)
        return self.findings(*options, self.name)

    def assert_finds(self, found, *expected):
        """Each is written as "SEVERITY RULE RESOURCE..."."""
        self.assertEqual([" ".join([one["severity"], one["rule"], *one["resources"]]) for one in found],
                         list(expected))

    def assert_refused(self, text, cause):
        self.write(self.name, text)
        run = self.call(OCF_LINT, self.name)
        self.assertEqual(run.returncode, 2, run.stdout)
        self.assertIn(cause, run.stderr)

    def assert_same_however_saved(self, text, **more):
        def result(saved):
            return [(one["rule"], one["message"], one["line"]) for one in self.lint(saved)]

        expected = result(text)
        self.assertTrue(expected)
        variants = {"crlf": text.replace("\n", "\r\n"), "bom": "\ufeff" + text,
                    "utf-16": text.encode("utf-16"),
                    "trailing spaces": text.replace("\n", "  \n"), "no last newline": text.rstrip(), **more}
        for how, saved in variants.items():
            with self.subTest(how):
                self.assertEqual(result(saved), expected)

    def assert_never_shown(self, secret, text):
        self.write(self.name, text)
        for options in (["--format", "text"], ["--format", "json"], ["--format", "sarif"],
                        ["--format", "github"], ["--diff"], ["--fix"]):
            run = self.call(OCF_LINT, *options, self.name)
            self.assertNotIn(secret, run.stdout + run.stderr, options)
            if options[0] == "--format":
                self.assertNotEqual(run.returncode, 0)
