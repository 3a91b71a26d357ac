"""The cluster on the guests, as an operator and the judge see it."""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from rig.cluster import Json
from rig.room import RigError

from .guest import PATIENCE, Ending, Guest
from .host import PARTS, run
from .judge import Verdict, judge
from .network import ETCD, GUESTS
from .package import Package
from .room import Room

Answer = TypeVar("Answer")

SERVICE = "files"
DIRECTORY = "/srv/data"
JOURNAL = f"{DIRECTORY}/journal"
STOCK_AGENTS = Path("/usr/lib/ocf")


class Cluster(Room):
    """Its commands run on the host, from the package under test, where they cost next to nothing."""

    def __init__(self, image: Path, saved: Path | None, package: Package) -> None:
        super().__init__(image, saved)
        self.package = package
        self.victims: set[str] = set()  # any other guest that goes off ends the run
        self.has_own_etcd = False  # on the guests, which the host has no key for
        self.figures: Json = {}
        self.disappointments: list[str] = []
        agents = self.folder / "ocf/resource.d"
        run("install", "-D", PARTS / "writer", agents / "lab/writer")
        run("ln", "-s", STOCK_AGENTS / "resource.d/heartbeat", STOCK_AGENTS / "resource.d/linbit",
            package.usr / "lib/ocf/resource.d/ocfkit", agents)
        run("ln", "-s", STOCK_AGENTS / "lib", agents.parent)

    def ocf_ha(self, *words: str) -> subprocess.CompletedProcess[str]:
        if self.has_own_etcd:
            return self.guests[(self.running() or GUESTS)[0]].attempt(shlex.join(["ocf-ha", *words]))
        env = {"PATH": os.environ["PATH"], "OCF_ROOT": str(self.folder / "ocf"), "OCF_HA_ETCD": ETCD}
        try:
            return subprocess.run([str(self.package.usr / "bin/ocf-ha"), *words], env=env, text=True,
                                  errors="replace", capture_output=True, timeout=PATIENCE)
        except subprocess.TimeoutExpired as error:
            raise RigError(f"ocf-ha {' '.join(words)} did not finish") from error

    def command(self, *words: str) -> None:
        if (done := self.ocf_ha(*words)).returncode != 0:
            raise RigError(f"ocf-ha {' '.join(words)} gave {done.returncode}: {done.stdout}{done.stderr}")

    def status(self) -> Json:
        """Empty while the store does not answer."""
        answer: Json = json.loads(self.ocf_ha("status", "--json").stdout or "{}")
        return answer

    def expect(self, holds: object, otherwise: str) -> None:
        """The run fails, but goes on, so that lost writes are still counted."""
        if not holds:
            self.disappointments.append(otherwise)

    def until(self, condition: Callable[[], Answer | None], what: str, pause: float = 1,
              patience: float = PATIENCE) -> Answer:
        deadline = time.monotonic() + patience
        while not (answer := condition()):
            for name in set(GUESTS) - self.victims:
                if ending := self.guests[name].ending:
                    raise RigError(f"{name} went off unasked ({ending}) during the wait for {what}")
            if time.monotonic() > deadline:
                raise RigError(f"gave up waiting for {what}")
            time.sleep(pause)
        return answer

    def boot(self, *names: str) -> None:
        """Returns once they answer."""
        for name in names:
            self.guests[name].power_on()
            self.victims.discard(name)
        for name in names:
            self.until(lambda: self.guests[name].attempt("true").returncode == 0, f"{name} to boot")

    def doom(self, name: str) -> Guest:
        """Allows a guest to go off."""
        self.victims.add(name)
        return self.guests[name]

    def await_ending(self, name: str) -> Ending:
        return self.until(lambda: self.guests[name].ending, f"{name} to go off", pause=0.2)

    def writes_since(self, moment: float, *nodes: str) -> list[str]:
        """The node of each."""
        return [each.node for each in self.acknowledgements() if each.time > moment and each.node in nodes]

    def await_writes(self, *nodes: str, count: int = 10) -> str:
        """Waits for new writes on one of these nodes, and gives it."""
        since = time.monotonic()
        return self.until(lambda: self.writes_since(since, *nodes)[count - 1:],
                          f"writes on {' or '.join(nodes)}", pause=0.2)[-1]

    def await_status(self, condition: Callable[[Json], object], what: str,
                     patience: float = PATIENCE) -> None:
        self.until(lambda: condition(self.status()), f"status to show {what}", patience=patience,
                   pause=15 if self.has_own_etcd else 1)  # on a guest, the question itself is a load

    def expect_status(self, condition: Callable[[Json], object], what: str) -> None:
        """Allows for two monitors, and their reports."""
        try:
            self.await_status(condition, what, patience=90)
        except RigError as error:
            self.disappointments.append(str(error))

    def verdict(self) -> Verdict:
        """Reads the journal on the node that writes, past its cache."""
        node = self.await_writes(*GUESTS, count=1)
        acknowledged = self.acknowledgements()
        return judge(acknowledged, self.guests[node].run(f"dd if={JOURNAL} iflag=direct bs=1M status=none"))

    def keep_logs(self, target: Path) -> None:
        super().keep_logs(target)
        for command in "status", "events":
            done = self.ocf_ha(command)
            (target / command).write_text(done.stdout + done.stderr)
