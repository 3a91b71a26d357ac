"""What the end-to-end tests share."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OCFKIT_BUILD", SOURCE / "build")).resolve()
OCF_RUN = str(BUILD / "bin/ocf-run")
OCF_LINT = str(BUILD / "bin/ocf-lint")
STOCK_AGENTS = Path("/usr/lib/ocf/resource.d")

# An ordinary user's PATH lacks the cluster's tools.
os.environ["PATH"] += ":/usr/sbin:/sbin"


def needs(*programs):
    """Skips a test unless these programs, given by name or path, are installed."""
    missing = [str(program) for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"not installed: {', '.join(missing)}")


class Case(unittest.TestCase):
    """A test with a folder of its own, which also holds its locks."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ocfkit-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {**os.environ, "OCF_RUN_DIR": str(self.folder / ".run")}
        # No test may see this machine's units, or start one.
        self.env["SYSTEMD_UNIT_PATH"] = str(self.folder / "units")
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={self.folder}/bus"
        # With the last two, a daemon would talk to this machine's systemd.
        for name in "OCF_ROOT", "INVOCATION_ID", "NOTIFY_SOCKET":
            self.env.pop(name, None)

    def write(self, name, content, mode=0o644):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        path.chmod(mode)
        if seeds := os.environ.get("OCFKIT_FUZZ_SEEDS"):
            shutil.copyfile(path, Path(seeds) / hashlib.sha1(path.read_bytes()).hexdigest())
        return path

    def call(self, *command, stdin="", timeout=120, **env):
        """Runs a command in the test's folder. Keywords are added to its environment."""
        return subprocess.run([str(word) for word in command], input=stdin, capture_output=True, text=True,
                              errors="replace", cwd=self.folder, env={**self.env, **env}, timeout=timeout)
