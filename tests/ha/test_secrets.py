"""Secrets that are typed in the wrong place, or that a message cuts short."""

from ha.one_node import OneNodeCase, resource
from support import OCF_LINT


class Secrets(OneNodeCase):
    def test_a_usage_error_repeats_none(self):
        etcd = ["status", "--etcd", "https://127.0.0.1:1"]
        for words in [[*etcd, "--etcd-user", "ha", "--etcd-password-file", "c0rrect"],
                      [*etcd, "--etcd-cert", self.write("cert", ""), "--etcd-key=-----BEGIN\nc0rrect"],
                      ["http://ha:c0rrect@127.0.0.1:1"], ["status", "-pc0rrect"]]:
            with self.subTest(words):
                done = self.ha(*words)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertNotIn("c0rrect", done.stdout + done.stderr)

    def test_a_finding_that_cuts_a_value_short_shows_none(self):
        url = "pg://me:" + "c0rrect" * 1000 + "@db"
        address = resource("app.one", "ocf:heartbeat:IPaddr2", ip="192.0.2.1", arp_count=url)
        for text in address, f'[service."{url}"]\n':
            for form in "text", "json":
                done = self.call(OCF_LINT, "--format", form, self.configure(text))
                self.assertIn("pg://me:******", done.stdout + done.stderr)
                self.assertNotIn("c0rrect", done.stdout + done.stderr)
