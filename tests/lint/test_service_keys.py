"""Failure policies, orders, secrets, attributes, alerts and units in ocf-ha's configuration."""

import os

from lint.test_services import NODES, dummy, mount, resource, rule, service
from support.linting import LintCase


def unit(name, agent, more=""):
    return f'[service.{name.replace(".", ".resource.")}]\nagent = "systemd:{agent}"\n{more}\n'


class Keys(LintCase):
    def test_bad_values_are_refused_with_their_line(self):
        node = NODES + "[node.n1]\n"
        alert = '[alert.a]\nprogram = "/bin/true"\n'
        tests = rule("r", "a", 'require = ["x = y"]')
        for text, line, cause in (
            (dummy("a", "max_failures = -1"), 2, "a whole number"),
            (dummy("a", 'failure_window = "soon"'), 2, "a duration"),
            (dummy("a", "error_expiry = 0"), 2, "from 1s"),
            (dummy("a", 'after = "b"'), 2, "a list of texts"),
            (dummy("a", 'after = ["b", "b"]') + dummy("b"), 2, "listed twice"),
            (dummy("a", 'ordered = "yes"'), 2, "true or false"),
            (dummy("a", "clone = true", "multi_primary = true"), 3, "lacks promotable = true"),
            (resource("s.r", more='on_fail = "restrat"'), 4, "did you mean 'restart'"),
            (resource("s.r", more="tolerated_failures = 1.5"), 4, "a whole number"),
            (resource("s.r", more='check_level = "deep"'), 4, "a whole number"),
            (resource("s.r", more='secrets = "/a"'), 4, "must be a table"),
            (resource("s.r", more='secrets.a = "/a/"'), 4, "the absolute path of a file"),
            (resource("s.r", more='secrets.fake = "/a"', fake="b"), 4, "in both 'params' and 'secrets'"),
            (node + 'attributes.site = "a\\nb"\n', 4, "one line"),
            (node + 'attributes = ["a"]\n', 4, "must be a table"),
            (node + 'fence_secrets.password = "/a"\n', 4, "no fence_agent"),
            (node + 'fence_agent = "f"\nfence_options.a = 1\nfence_secrets.a = "/a"\n', 6, "in both"),
            *((rule("r", "a", f'prefer = [\n"{test}"]') + dummy("a"), 4, "a test must be like")
              for test in ("pingd", "pingd > many", "a == b", "a = 'b'", "a = b and c = d", "= b",
                           "a\xa0= b")),
            (rule("r", "a", "require = []") + dummy("a"), 3, "at least one test"),
            (tests + "strict = true\n" + dummy("a"), 4, "without 'nodes'"),
            (tests + 'affinity = "apart"\n' + dummy("a"), 3, "not beside 'affinity'"),
            (tests + 'dampen = "2h"\n' + dummy("a"), 4, "a duration"),
            (rule("r", "a", 'nodes = ["n1"]', "dampen = 1") + dummy("a") + NODES, 4, "without 'require'"),
            (tests + dummy("a", "clone = true"), 2, "chooses one node"),
            (tests + dummy("a", "promotable = true", "multi_primary = true"), 2, "chooses one node"),
            ("\n[alert.a]\n", 2, "has no 'program'"),
            ('[alert.a]\nprogram = "mail"\n', 2, "the absolute path"),
            (alert + "timeout = 0\n", 3, "a duration"),
            (alert + "recipient = []\n", 3, "recipient"),
            (alert + "params.CRM_alert_kind = 1\n", 3, "itself sets"),
            (alert + "recipent = 1\n", 3, "did you mean 'recipient'"),
            *((unit("s.r", name), 2, "systemd:UNIT") for name in ("", "a/b", "a b", "getty@", "a.target")),
            (unit("s.r", "a", "params.b = 1"), 3, "takes no parameters"),
        ):
            with self.subTest(text):
                self.check_refused(text, line, cause)

    def test_a_secret_in_the_place_of_its_path_is_not_repeated(self):
        run = self.lint(self.write("ha.toml", resource("s.r", more='secrets.fake = "c0rrect"')).name)
        self.assertIn("ha.toml:4: 'fake' must be the absolute path", run.stderr)
        self.assertNotIn("c0rrect", run.stdout + run.stderr)

    def test_a_secret_is_judged_as_a_parameter(self):
        self.check_errors([
            (resource("s.r", "heartbeat:MailTo"), "missing-parameter r"),
            (resource("s.r", "heartbeat:MailTo", 'secrets.email = "/a"'),),
            (resource("s.r", more='secrets.pasword = "/a"'),),
            (resource("s.r", more='secrets.paswd = "/a"'), "unknown-parameter r"),
            (resource("s.r", "heartbeat:nginx", 'secrets.configfile = "/a"'), "invalid-parameter r"),
        ])

    def test_a_service_starts_after_known_ones_and_not_in_a_loop(self):
        self.check_errors([
            (dummy("a", 'after = ["b"]') + dummy("b") + rule("r", "a b", 'affinity = "apart"'),),
            (dummy("a", 'after = ["c"]'), "unknown-reference c"),
            (dummy("a", 'after = ["a"]'), "order-cycle a1"),
            (dummy("a", 'after = ["b"]') + dummy("b", 'after = ["a"]'), "order-cycle a1 b1"),
        ], NODES)


class Units(LintCase):
    def needs_data(self, name="web"):
        errors = self.errors(NODES + mount("disk.data") + unit("site.web", name))
        return errors == ["unit-dependency web data"]

    def test_two_spellings_are_one_unit(self):
        self.check_errors([
            (unit("a.one", "web") + unit("b.two", "web.service"), "duplicate-instance one two"),
            (unit("a.one", "web") + unit("b.two", "web.socket"),),
            (unit("a.one", "srv-data.mount") + mount("a.two"), "duplicate-instance one two"),
        ])

    def test_the_settings_that_are_needs(self):
        for text, is_need in (
            ("[Unit]\nRequiresMountsFor=/etc \\\n# why\n  '/srv/data/a b'", True),
            ("[Unit]\r\n RequiresMountsFor = /srv//data/\r\n", True),
            ("[Unit]\nBindsTo=srv-data.mount\n", True),
            ("[Unit]\nAssertPathIsMountPoint=/srv/data\n", True),
            ("[Service]\nWorkingDirectory=/srv/data/%N\n", True),
            ("[Service]\nWorkingDirectory=-/srv/data\n", False),
            ("[Service]\nWorkingDirectory=/srv/data\nWorkingDirectory=/\n", False),
            ("[Service]\nRequiresMountsFor=/srv/data\n", False),
            ("[Unit]\n;RequiresMountsFor=/srv/data\nRequiresMountsFor=/srv/database\n", False),
            ("[Unit]\nAfter=srv-data.mount\nConditionPathIsMountPoint=!/srv/data\n", False),
            ("\0\xff[=\n\\", False),
        ):
            with self.subTest(text):
                self.write("units/web.service", text)
                self.assertEqual(self.needs_data(), is_need)

    def test_templates_and_drop_ins(self):
        self.write("units/my-web@.service", "[Unit]\n")
        self.assertFalse(self.needs_data("my-web@data"))
        for folder in "my-web@data.service.d", "my-web@.service.d", "my-.service.d", "service.d":
            with self.subTest(folder):
                drop_in = self.write(f"units/{folder}/a.conf", "[Unit]\nRequiresMountsFor=/srv/%i\n")
                self.assertTrue(self.needs_data("my-web@data"))
                self.assertFalse(self.needs_data("my-web@other"))
                drop_in.unlink()

    def test_what_would_start_a_unit_unseen(self):
        def warnings():
            return [finding["message"] for finding in self.findings(service("s") + unit("s.r", "web"))]
        self.env["SYSTEMD_UNIT_PATH"] = f"{self.folder}/etc:{self.folder}/lib"
        self.write("lib/web.service", "[Service]\nRestart=always\n[Install]\nWantedBy=multi-user.target\n")
        self.assertEqual(warnings(), ["r: web.service has Restart=always, so systemd restarts it unseen"])
        self.write("etc/web.service.d/ha.conf", "[Service]\nRestart=no\n")
        self.assertEqual(warnings(), [])
        self.write("lib/web.socket", "[Socket]\n")
        self.write("etc/sockets.target.wants/web.socket", "")
        self.assertEqual(warnings(), ["r: web.socket is enabled, and can start web.service"])
        os.symlink("/dev/null", self.folder / "etc/web.socket")
        self.assertEqual(warnings(), [])
