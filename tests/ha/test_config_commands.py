"""ocf-ha config: the versions that the store keeps."""

import getpass
import os
import re
import socket
import tomllib
from pathlib import Path

from ha import either_store
from ha.one_node import OCF_HA, layer, rows
from support import needs

ME = f"{getpass.getuser()}@{socket.gethostname()}"


def app(password, disk="first"):
    return layer("app.base", "/srv", disk=disk, password=password)


class Versions:
    def setUp(self):
        super().setUp()
        self.env.pop("SUDO_USER", None)
        self.run_node(app("c0rrect"))

    def history(self):
        return [(found["version"], found["origin"]) for found in self.json("config", "history")["versions"]]

    def test_show_diff_and_rollback(self):
        first = (self.folder / "ha.toml").read_text()
        self.apply(app("h0rse"), "--wait")
        self.assertEqual(self.said("config", "show", "1"), first.replace("c0rrect", "******"))
        self.assertEqual(self.json("config", "show"), {"version": 2, "text": self.said("config", "show")})
        diff = self.said("config", "diff", "1", "2").splitlines()
        line = 'params = { at = "/srv", disk = "first", password = "******" }'
        self.assertEqual(
            [row for row in diff if row[0] in "-+"],
            ["--- configuration 1", "+++ configuration 2", "-" + line, "+" + line],
        )
        self.assertEqual(self.said("config", "diff", "2", "2"), "")

        self.assertIn("dry run", self.said("config", "rollback", "1", "--dry-run"))
        self.write("app.base.start", 'echo "$OCF_RESKEY_password" >"$T/password"')
        self.assertIn(
            "restart app.base password changes", rows(self.said("config", "rollback", "1", "--wait"))
        )
        self.assertEqual(self.line_in("password"), "c0rrect")
        self.assertEqual(self.history()[1:], [(2, "ha.toml"), (3, "a rollback to 1")])
        self.assertRegex(
            self.said("config", "history"), rf"\n3 \(in force\) +20\S+Z +{ME} +a rollback to 1\n"
        )
        self.assertEqual(
            [text for text in self.event_texts() if "is applied" in text],
            [
                f"configuration 2 is applied by {ME}: ha.toml",
                f"configuration 3 is applied by {ME}: a rollback to 1",
            ],
        )

    def test_only_the_latest_are_kept(self):
        for number in range(2, 23):
            self.apply(f"# number {number}\n" + app("c0rrect"))
        self.assertEqual([version for version, _ in self.history()], list(range(3, 23)))
        self.assertIn("# number 3\n", self.said("config", "show", "3"))
        for words in "show 2", "diff 3 23", "rollback 2":
            self.assertExits(
                self.ha("config", *words.split()), 1, "keeps no configuration 2", "config history"
            )
        self.assertEqual(self.archived(), sorted(f"archive/configuration/{n}" for n in range(3, 22)))


@needs("sqlite3")
class OnSqlite(Versions, either_store.OnSqlite):
    def archived(self):
        query = "SELECT key FROM entries WHERE key LIKE 'archive/%' ORDER BY key"
        return self.call("sqlite3", "-cmd", ".timeout 30000", "store/store.db", query).stdout.split()

    def edit(self, script, *words):
        editor = self.write("my editor", f"#!/bin/sh\n{script}\n", 0o755)
        self.write("tmp/.keep", "")
        return self.ha("config", "edit", *words, VISUAL=f"'{editor}'", TMPDIR=str(self.folder / "tmp"))

    def drafts(self):
        return list(self.folder.glob("tmp/*/*"))

    def test_an_edit_keeps_the_secrets(self):
        self.assertIn("configuration 1 already", self.edit(":").stdout)
        self.assertExits(self.edit('sed -i s/first/second/ "$1"', "--wait"), 0)
        self.assertIn(
            'disk = "second", password = "c0rrect"', (self.folder / "store/applied.toml").read_text()
        )
        self.assertEqual((self.history()[-1], self.drafts()), ((2, "an edit of 1"), []))

    def test_a_refused_edit_is_kept(self):
        other = self.write("other.toml", self.CLUSTER + app("c0rrect", "other"))
        for script, status, phrase in [
            ('echo "# mine" >>"$1"; exit 3', 1, "the editor has failed"),
            ('echo "[ # mine" >>"$1"', 2, "configuration-1.toml:"),
            ('sed -i "s/disk = .first., //" "$1"; echo "# mine" >>"$1"', 1, "is unsafe"),
            (f'echo "# mine" >>"$1"; {OCF_HA} apply {other}', 1, "meanwhile; see 'ocf-ha config diff 1 2'"),
        ]:
            with self.subTest(phrase):
                done = self.edit(script)
                self.assertExits(done, status, phrase)
                draft = Path(re.search("'ocf-ha apply (.*)'", done.stderr)[1])
                self.assertIn("# mine", draft.read_text())
                self.assertEqual(
                    [os.stat(path).st_mode & 0o777 for path in (draft, draft.parent)], [0o600, 0o700]
                )
        self.assertEqual(self.history()[1:], [(2, str(other))])

    def test_a_masked_web_hook_is_not_applied(self):
        self.apply('[alert.hook]\nprogram = "/bin/true"\nrecipient = "https://example.org/h00k"\n'
                   '# recipient = "https://example.org/h00k-of-old"\n'
                   '# recipient = "https://example.org/0ther"\n')
        shown = self.said("config", "show")
        self.assertNotIn("example.org", shown)
        self.assertExits(self.ha("apply", self.write("shown.toml", shown)), 1, "in place of a secret")

    def test_every_spelling_of_a_secret_is_masked(self):
        self.apply(
            """# password = "0ld-one"
# the same as c0rrect, or pg://me:0ld-two@db
[alert.hook]
program = "/bin/true"
recipient = "https://example.org/h00k"
params.api_token = 12345678
[service.secret.resource.other]
agent = "ocf:test:layer"
params = { at = "/other", disk = "other" }
secrets = { password = "/etc/password" }
[service.secret.resource.base]
agent = "ocf:test:layer"
[service.secret.resource.base.params]
at = "/#srv" # a\u202e remark
"password" = '''c0rrect
b4ttery'''
disk = "pg://me:st4ple@db"
script = "mount -o pass\\u0077ord=esc\\u0034ped"
"""
        )
        shown = self.said("config", "show")
        for text in shown, self.said("config", "show", "--json"), self.said("config", "diff", "1", "2"):
            self.assertNotRegex(text, "0ld-|c0rrect|h00k|12345678|b4ttery|st4ple|ped|\u202e")
        found = tomllib.loads(shown)["service"]["secret"]["resource"]
        self.assertEqual(
            (found["other"]["secrets"], found["base"]["params"]),
            (
                {"password": "/etc/password"},
                {"at": "/#srv", "password": "******", "disk": "pg://me:******@db", "script": "******"},
            ),
        )

    def test_what_show_prints_is_not_applied(self):
        self.assertExits(self.ha("apply", "-", stdin=self.said("config", "show")), 1, "line 5 has ******")

    def test_wrong_usage(self):
        for words, phrase in [
            ("config", "one of show, history"),
            ("config shwo", "one of show"),
            ("config show last", "'last' is not a version"),
            ("config diff 1", "takes A B"),
        ]:
            self.assertExits(self.ha(*words.split()), 2, phrase)


@needs("etcdctl")
class OnEtcd(Versions, either_store.OnEtcd):
    def archived(self):
        """They lie outside the range that the daemons read."""
        prefix = "/ocfkit/ha/default/"
        keys = self.etcdctl("get", "--prefix", "--keys-only", prefix).split()
        return sorted(key.removeprefix(prefix) for key in keys if "archive" in key)

    def test_a_version_that_needs_chunks(self):
        noise = "".join(f"# {os.urandom(60).hex()}\n" for _ in range(20_000))
        self.apply(noise + app("c0rrect"))
        self.apply(app("c0rrect"))
        self.assertIn(noise, self.said("config", "show", "2"))
