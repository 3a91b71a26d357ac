"""Time the monitor of ocf:ocfkit:mount against Filesystem's, on one tmpfs inside fresh namespaces."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD = Path(os.environ.get("OCFKIT_BUILD", Path(__file__).resolve().parent.parent / "build"))
OURS = BUILD / "ocf/resource.d/ocfkit/mount"
THEIRS = Path("/usr/lib/ocf/resource.d/heartbeat/Filesystem")
TARGET = 15


def monitor_times(rounds: int = 100) -> tuple[float, float]:
    """Median milliseconds of a recurring monitor: Filesystem's, then ours."""
    as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(["unshare", *as_root, "--mount", "--pid", "--net", "--fork", "--mount-proc",
                              "--kill-child", sys.executable, "-B", __file__,
                              "--inside", folder, str(rounds)], check=True, stdout=subprocess.PIPE)
    theirs, ours = json.loads(run.stdout)
    return theirs, ours


def time_inside(folder: str, rounds: int) -> list[float]:
    if os.getpid() != 1:
        sys.exit("--inside needs namespaces of its own")
    environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "OCF_ROOT": "/usr/lib/ocf", "MODPROBE": "true",
                   "HA_RSCTMP": folder, "OCF_RESOURCE_INSTANCE": "bench", "OCF_RESKEY_device": "bench",
                   "OCF_RESKEY_CRM_meta_interval": "10000", "OCF_RESKEY_fstype": "tmpfs",
                   "OCF_RESKEY_directory": f"{folder}/volume"}

    def timed(agent: Path, action: str) -> float:
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(agent, [str(agent), action], environment), 0)
        if status != 0:
            sys.exit(f"{agent} {action} exited with {os.waitstatus_to_exitcode(status)}")
        return (time.perf_counter() - start) * 1000

    timed(OURS, "start")
    # They take turns, so that a change in load hits both alike. The first turn warms the caches.
    turns = [(timed(THEIRS, "monitor"), timed(OURS, "monitor")) for _ in range(rounds + 1)]
    return [statistics.median(times) for times in zip(*turns[1:])]


def main() -> int:
    if sys.argv[1:2] == ["--inside"]:
        print(json.dumps(time_inside(sys.argv[2], int(sys.argv[3]))))
        return 0
    theirs, ours = monitor_times()
    print(f"Filesystem {theirs:.1f} ms / mount {ours:.2f} ms = {theirs / ours:.1f} (at least {TARGET})")
    return 0 if theirs / ours >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
