"""Secrets that stay on the node."""

import contextlib
from pathlib import Path

from ha.one_node import OneNodeCase, layer
from run.test_secret_files import SECRET, TELL, files_that_hold


def command_lines_from(pid):
    """Of a process and its descendants."""
    text = b""
    with contextlib.suppress(OSError):
        text = Path(f"/proc/{pid}/cmdline").read_bytes()
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError):
                text += b"".join(map(command_lines_from, (thread / "children").read_text().split()))
    return text


class SecretFiles(OneNodeCase):
    def setUp(self):
        super().setUp()
        self.text = layer("s.r", "/srv/data", f'secrets = {{ login = "{self.folder}/login" }}')

    def test_no_record_store_log_or_command_line_holds_the_value(self):
        self.write("login", SECRET + "\n")
        self.write("s.r.start", f"{TELL}; pause go; exit 1")
        self.configure(self.text)
        self.launch()
        self.assertEqual(self.line_in("seen"), SECRET)
        command_lines = command_lines_from(self.daemon.pid)
        self.assertIn(b"test/layer\0start", command_lines)
        self.assertNotIn(SECRET.encode(), command_lines)
        self.assertEqual(files_that_hold(SECRET, self.folder), ["login", "seen"])
        self.release()
        self.await_service("s", state="error")
        self.assertIn("as ******", self.daemon_log())
        for words in ["status", "--json"], ["explain", "s"], ["events"]:
            self.assertNotIn(SECRET, self.said(*words))
        self.assertEqual(files_that_hold(SECRET, self.folder), ["login", "seen"])

    def test_a_missing_file_is_named_and_leaves_nothing_stuck(self):
        for action in "monitor", "stop":
            self.write(f"s.r.{action}", '[ -n "$OCF_RESKEY_login" ] || exit 6')
        self.configure(self.text)
        self.launch()
        self.await_service("s", state="error")
        self.assertIn("cannot read the secret 'login'", self.said("explain", "s"))
        self.assertNotIn("stuck", self.said("explain", "s"))
        self.write("login", SECRET)
        self.said("disable", "s", "--wait")
        self.said("start", "s", "--wait")
        self.assertEqual(self.running(), ["s.r"])

    def test_a_file_that_goes_missing_stops_the_resource_cleanly(self):
        secret = self.write("login", SECRET)
        self.bring_up(self.text)
        secret.unlink()
        self.await_service("s", state="error")
        self.assertEqual(self.running(), [])
        self.assertIn("monitor of s.r gave 5 (not installed): cannot read the secret", self.daemon_log())
