"""Measure ocf-run's overhead against crm_resource's, and what callers cost while they wait for a lock."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import configurations

BUILD = Path(os.environ.get("OCFKIT_BUILD", Path(__file__).resolve().parent.parent / "build"))
OCF_RUN = str(BUILD / "bin/ocf-run")
AGENTS = Path("/usr/lib/ocf/resource.d")
TARGET = 5
WAITERS = 200

# A start is the only action that takes time: it lasts until a line is written to the pipe named by `state`.
TRIVIAL = """#!/bin/sh
[ "$1" = start ] && read -r _ <"$OCF_RESKEY_state"
[ "$1" = meta-data ] || exit 0
echo '<resource-agent name="Trivial"><version>1.1</version>
<parameters><parameter name="state" unique="1"><content type="string"/></parameter></parameters>
<actions><action name="start" timeout="10m"/><action name="monitor" timeout="20s"/></actions>
</resource-agent>'
"""


class Row(NamedTuple):
    what: str
    figure: float
    detail: str = ""
    least: float = 0
    most: float = 0


def medians(rounds: int, *commands: list[str]) -> list[float]:
    """Milliseconds for each command. They take turns, and the first turn only warms the caches."""
    environment = dict(os.environ)
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]

    def timed(command: list[str]) -> float:
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(command[0], command, environment, file_actions=silence), 0)
        if status != 0:
            sys.exit(f"{command} exited with {os.waitstatus_to_exitcode(status)}")
        return (time.perf_counter() - start) * 1000

    turns = [[timed(command) for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(times) for times in zip(*turns[1:])]


def overhead(folder: Path, agent: str, least_alone: float = 0) -> list[Row]:
    """crm_resource is timed in both its forms. It is faster when it has no configuration to validate."""
    state = folder / "state"
    state.touch()
    made = configurations.Configuration([configurations.Primitive("one", agent, {"state": str(state)})])
    cib = folder / "cib.xml"
    cib.write_text(configurations.as_cib(made).replace("heartbeat", "pacemaker"))
    os.environ.update(OCF_RESKEY_state=str(state), CIB_file=str(cib))
    # A copy, as installing makes one. The linker's output lies in the page cache in small pieces, which take
    # 0.2 ms longer to map than those of an installed program, such as the peer.
    installed = shutil.copy(OCF_RUN, folder)
    bare, ours, alone, configured = medians(
        200,
        [str(AGENTS / "pacemaker" / agent), "monitor"],
        [installed, f"ocf:pacemaker:{agent}", "monitor", f"state={state}"],
        ["crm_resource", "--force-check", "--class=ocf", "--provider=pacemaker", f"--agent={agent}",
         f"--option=state={state}"],
        ["crm_resource", "--force-check", "--resource=one"],
    )

    def ratio(what: str, top: float, bottom: float, least: float = 0) -> Row:
        return Row(f"{agent} agent: {what}", top / bottom, f"{top:.1f} / {bottom:.1f}", least)

    return [ratio("`crm_resource --force-check --agent` / `ocf-run`", alone, ours, least_alone),
            ratio("`crm_resource --force-check --resource` / `ocf-run`", configured, ours, TARGET),
            ratio("`ocf-run` / the bare agent", ours, bare)]


def processor_seconds(pids: list[int]) -> float:
    tasks = (task for pid in pids for task in Path(f"/proc/{pid}/task").iterdir())
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def waiting(folder: Path) -> list[Row]:
    gate, log = folder / "gate", folder / "log"
    os.mkfifo(gate)
    with log.open("a") as output:
        def call(action: str) -> subprocess.Popen[bytes]:
            return subprocess.Popen([OCF_RUN, "--quiet", "ocf:pacemaker:Trivial", action, f"state={gate}"],
                                    stderr=output)

        holder = call("start")
        with gate.open("w") as release:  # this returns once the holder's agent runs
            waiters = [call("monitor") for _ in range(WAITERS)]
            while log.read_text().count("\n") < WAITERS:
                time.sleep(0.1)
            time.sleep(0.5)
            pids = [waiter.pid for waiter in waiters]
            before, seconds = processor_seconds(pids), 3
            time.sleep(seconds)
            load = (processor_seconds(pids) - before) / seconds
            release.write("go\n")
    start = time.perf_counter()
    if any(caller.wait() != 0 for caller in [holder, *waiters]):
        sys.exit(f"a caller failed:\n{log.read_text()}")
    turn = (time.perf_counter() - start) * 1000 / WAITERS
    return [Row(f"{WAITERS} waiters for one lock: percent of a core", load * 100, most=1),
            Row(f"{WAITERS} waiters for one lock: notices", log.read_text().count("\n"), most=WAITERS),
            Row(f"{WAITERS} waiters for one lock: milliseconds for each turn", turn)]


def measure_inside(folder: Path) -> list[Row]:
    if os.getpid() != 1:
        sys.exit("--inside needs namespaces of its own")
    os.environ.update(OCF_ROOT=str(AGENTS.parent), OCF_RUN_DIR=f"{folder}/run",
                      PATH=os.environ["PATH"] + ":/usr/sbin")
    (folder / "run").mkdir()  # on a tmpfs, as /run is
    subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=700", "run", folder / "run"], check=True)
    dummy = overhead(folder, "Dummy")
    # crm_resource looks for agents in one place only.
    subprocess.run(["mount", "-t", "tmpfs", "agents", AGENTS / "pacemaker"], check=True)
    (AGENTS / "pacemaker/Trivial").write_text(TRIVIAL)
    (AGENTS / "pacemaker/Trivial").chmod(0o755)
    return [*overhead(folder, "Trivial", TARGET), *dummy, *waiting(folder)]


def measure() -> list[Row]:
    as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(["unshare", *as_root, "--mount", "--pid", "--net", "--fork", "--mount-proc",
                              "--kill-child", sys.executable, "-B", __file__, "--inside", folder],
                             check=True, stdout=subprocess.PIPE)
    return [Row(*row) for row in json.loads(run.stdout)]


def main() -> int:
    if sys.argv[1:2] == ["--inside"]:
        print(json.dumps(measure_inside(Path(sys.argv[2]))))
        return 0
    rows = measure()
    missed = [row for row in rows if row.figure < row.least or 0 < row.most < row.figure]
    for row in rows:
        print(f"{row.what}: {row.figure:.5g}  {row.detail}{'  MISSED' if row in missed else ''}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
