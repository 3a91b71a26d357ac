"""A run folder that release 0.1.0 wrote, as an upgrade without a reboot meets it.

That release started the layers `base` and `bind`, and was in the middle of the start of `held`. In its files,
@FOLDER@ and @BOOT@ stand for the test's folder and the boot id. The index's hard links are empty files here.
"""

import fcntl
from pathlib import Path

from run.layers import LayerCase

RELEASE = Path(__file__).parent / "releases/0.1.0"


def digest(text):
    number = 0xcbf29ce484222325
    for byte in text.encode():
        number = (number ^ byte) * 0x100000001b3 % 2**64
    return f"{number:016x}"


class RunFolder(LayerCase):
    def setUp(self):
        super().setUp()
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        for old in filter(Path.is_file, RELEASE.rglob("*")):
            self.write(self.run_folder / old.relative_to(RELEASE),
                       old.read_text().replace("@FOLDER@", str(self.folder)).replace("@BOOT@", boot), 0o600)
        for folder in [self.run_folder, *filter(Path.is_dir, self.run_folder.rglob("*"))]:
            folder.chmod(0o700)
        self.write("base.state", "0\n")
        self.write("bind.state", "0\n")
        self.claim, = self.claims()
        # Its agent's pid may be anybody's here.
        self.claim.write_text(self.claim.read_text().partition("agent ")[0])

    def test_its_records_are_listed_and_guarded(self):
        self.assertEqual([(one["name"], one["state"], one["parameters"]["at"], one["lowers"])
                          for one in self.report("ps")["instances"]],
                         [("base", "running", "/v", []), ("bind", "running", "/b", [0])])
        self.assertExits(self.ocf_run(self.layer, "start", "at=/v", "disk=two"), 78, "base")
        stop = [self.layer, "stop", "--name", "base", "at=/v", "disk=one"]
        self.assertExits(self.ocf_run(*stop), 78, "bind", "reads /v/share")
        self.assertExits(self.ocf_run(*stop, "--cascade"), 0)
        self.assertEqual(self.log(), ["stop bind", "stop base"])
        self.assertEqual(list((self.run_folder / "instances").iterdir()), [])

    def test_its_claim_excludes_for_as_long_as_it_is_locked(self):
        with self.claim.open("a") as claim:
            fcntl.lockf(claim, fcntl.LOCK_EX)
            self.assertExits(self.ocf_run("--no-wait", self.layer, "monitor", "at=/other"), 7)
            waiter = self.waiter(self.layer, "monitor", "at=/held")
            self.assertIn("by pid 3482: start of held", waiter.said())
            self.assertIsNone(waiter.poll())
        self.assertEnds(waiter, 7)
        self.assertEqual(self.claims(), [])

    def test_our_claim_has_the_same_keys(self):
        def keys(claim):
            return [line for line in claim.read_text().splitlines() if line.startswith(("ocfkit-", "key "))]

        theirs = keys(self.claim)
        self.hold("at=/held", "disk=one", agent=self.layer)
        self.assertEqual([keys(claim) for claim in self.claims()], [theirs])

    def test_its_cached_metadata_is_used_only_under_the_agents_stamp(self):
        agent = self.program("layer", "#!/bin/sh\nexit 7\n")
        path = self.folder / "ocf/resource.d/test/layer"
        old, = (self.run_folder / "metadata").iterdir()
        cache = old.rename(old.with_name(digest(str(path))))
        self.assertEqual(self.report("--dry-run", agent, "monitor", "at=/v")["profile_from"], None)

        # The stamp holds an inode and a time, so no stored one can fit.
        status = path.stat()
        seconds, nanoseconds = divmod(status.st_ctime_ns, 10**9)
        stamp = digest(f"{path}\n{status.st_dev} {status.st_ino} {status.st_size} {seconds}.{nanoseconds}\n"
                       f"{self.env['OCF_ROOT']}\nHA_RSCTMP={self.env['HA_RSCTMP']}")
        heading, _, rest = cache.read_text().partition("\n")
        cache.write_text(f"{heading[:-len(stamp)]}{stamp}\n{rest}")
        self.assertEqual(self.report("--dry-run", agent, "monitor", "at=/v")["identity"], ["place /v"])
