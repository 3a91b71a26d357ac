"""Parameters whose values lie in files, through --config."""

import os
import subprocess

from run.layers import LayerCase

SECRET = "s3same-5f1d"
# The parameter is named like no secret.
CONFIGURATION = """[service.s.resource.r]
agent = "ocf:test:layer"
params = {{ at = "/srv/data", disk = "first" }}
secrets = {{ login = "{}" }}
"""
TELL = 'echo "$OCF_RESKEY_login" | tee -a "$T/seen"; echo "ocf-exit-reason:as $OCF_RESKEY_login" >&2'


def files_that_hold(text, folder):
    found = subprocess.run(["grep", "-rlsF", text, folder], capture_output=True, text=True).stdout
    return sorted(os.path.basename(path) for path in found.splitlines())


class SecretFiles(LayerCase):
    def setUp(self):
        super().setUp()
        self.secret = self.write("login", SECRET + "\n")
        self.write("ha.toml", CONFIGURATION.format(self.secret))
        for action in "start", "stop", "monitor":
            self.write(f"s.r.{action}", TELL)

    def act(self, *words):
        return self.ocf_run("--config", "ha.toml", "s.r", *words)

    def test_the_agent_alone_gets_the_value(self):
        for words in ["start"], ["start", "--json"], ["monitor", "--trace"], ["start", "--dry-run"]:
            done = self.act(*words)
            self.assertExits(done, 0)
            self.assertIn("******", done.stdout)
            self.assertNotIn(SECRET, done.stdout + done.stderr)
        self.write("login", "changed\r\n")
        self.assertEqual([instance["state"] for instance in self.report("ps")["instances"]], ["running"])
        seen = (self.folder / "seen").read_bytes()
        self.assertEqual(seen.split(b"\n")[-3:], [SECRET.encode(), b"changed", b""])
        self.assertEqual(files_that_hold(SECRET, self.folder), ["seen"])

    def test_a_file_that_cannot_be_used_fails_a_start(self):
        for make, cause in ((lambda: None, "No such file"),
                            (lambda: os.mkfifo(self.secret), "not a regular file"),
                            (lambda: self.write("login", "\n"), "is empty"),
                            (lambda: self.write("login", SECRET + "\0"), "NUL"),
                            (lambda: self.write("login", SECRET * 10_000), "limit of 64 KiB")):
            with self.subTest(cause):
                self.secret.unlink(missing_ok=True)
                make()
                done = self.act("start")
                self.assertExits(done, 5, f"cannot read the secret 'login' from {self.secret}", cause)
                self.assertNotIn(SECRET, done.stderr)
                self.assertEqual(self.log(), [])

    def test_a_probe_and_a_stop_do_without_it(self):
        self.assertExits(self.act("start"), 0)
        self.secret.unlink()
        self.assertExits(self.act("monitor", "--interval", "10s"), 5, "cannot read the secret")
        for action in "monitor", "stop":
            self.assertExits(self.act(action), 0, "the agent runs without it")
        self.assertEqual(self.running(), [])
        self.write("s.r.monitor", "exit 6")
        self.assertEqual(self.report("--config", "ha.toml", "s.r", "monitor")["exit_code"], 5)
