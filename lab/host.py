"""The machine that runs the lab: its programs, and a cache of what is slow to make."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from rig.room import SOURCE, RigError

PARTS = SOURCE / "lab/parts"
KEEP_SECONDS = 7 * 24 * 3600


def run(*command: str | Path, stdin: str = "", cwd: Path | None = None) -> str:
    done = subprocess.run(command, input=stdin, cwd=cwd, text=True, errors="replace", capture_output=True)
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise RigError(f"{words} gave {done.returncode}: {(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


def say(text: str) -> None:
    print(time.strftime("%T"), text, file=sys.stderr, flush=True)


class Cache:
    """Folders, each named after all that went into it. Several labs can share them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    def entry(self, kind: str, inputs: object, make: Callable[[Path], object]) -> Path:
        entry = self.folder / f"{kind}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}"
        with entry.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not entry.exists():
                say(f"making {entry.name}")
                draft = entry.with_suffix(".draft")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                make(draft)
                draft.rename(entry)
        return entry

    def drop_unused(self) -> None:
        """Each use of an entry renews its lock, and the locks of the entries that it is made from."""
        for lock in self.folder.glob("*-????????????.lock"):
            if lock.stat().st_mtime < time.time() - KEEP_SECONDS:
                shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                lock.unlink()
