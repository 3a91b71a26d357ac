"""Measure ocf-ha: the time of a placement pass, and an idle daemon's memory beside Pacemaker's."""

import importlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).resolve().parent.parent / "tests"
PROGRAMS = TESTS.parent / "build/bin"
NODES = [f"n{number}" for number in range(32)]
AGENT = "ocf:pacemaker:Dummy"
IDLE_RESOURCES = ["a", "b", "c"]
IDLE_SECONDS = 25


class Memory(NamedTuple):
    """Megabytes. A shared page counts fully in `resident`, and is divided among its users in `share`."""

    resident: float
    share: float


def configuration(services: int, scheduler: str) -> str:
    """Of every ten services, one prefers three nodes, two stay together, and two stay apart."""
    lines = ["[cluster]", f"nodes = {json.dumps(NODES)}", f'scheduler = "{scheduler}"',
             "rebalance_on_start = true"]
    for node in NODES:
        lines += [f"[node.{node}]", "cpu = 64", 'memory = "512G"']
    for number in range(services):
        lines += [f"[service.s{number}]", f"cpu = {(1 + number % 4) / 20}",
                  f'memory = "{256 * (1 + number % 7)}M"',
                  f"[service.s{number}.resource.r]", f'agent = "{AGENT}"',
                  f'params = {{ state = "/run/s{number}" }}']
    for first in range(0, services, 10):
        nodes = [f"{NODES[(first // 10 + step) % len(NODES)]}:{2 - step}" for step in range(3)]
        lines += [f"[rule.nodes{first}]", f'services = ["s{first}"]', f"nodes = {json.dumps(nodes)}"]
        for affinity, one in ("together", first + 1), ("apart", first + 3):
            lines += [f"[rule.{affinity}{first}]", f'services = ["s{one}", "s{one + 1}"]',
                      f'affinity = "{affinity}"']
    return "\n".join(lines) + "\n"


def placement_times(folder: Path, scheduler: str, *counts: int) -> list[float]:
    """Milliseconds of CPU time, for each number of services."""
    paths = [folder / f"{count}.toml" for count in counts]
    for path, count in zip(paths, counts):
        path.write_text(configuration(count, scheduler))
    output = subprocess.check_output([PROGRAMS / "bench-placement", *paths], text=True)
    return [float(line) for line in output.split()]


def memory_in(rollups: str) -> Memory:
    """The sum over the texts of /proc/PID/smaps_rollup."""
    def total(field: str) -> float:
        return sum(int(size) for size in re.findall(rf"^{field}: +(\d+) kB", rollups, re.M)) * 1024 / 1e6
    return Memory(total("Rss"), total("Pss"))


def idle_daemon(folder: Path) -> Memory:
    path, state = folder / "idle.toml", folder / "state-dir"
    path.write_text("".join(f'[service.{name}.resource.r]\nagent = "{AGENT}"\n'
                            f'params = {{ state = "{folder}/{name}" }}\n' for name in IDLE_RESOURCES))
    program = PROGRAMS / "ocf-ha"
    with subprocess.Popen([program, "run", path, "--state-dir", state], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as daemon:
        try:
            time.sleep(IDLE_SECONDS)
            status = json.loads(subprocess.check_output([program, "status", "--json", "--state-dir", state]))
            if [service["name"] for service in status["services"] if service["running"]] != IDLE_RESOURCES:
                sys.exit(f"ocf-ha does not run its services: {status}")
            return memory_in(Path(f"/proc/{daemon.pid}/smaps_rollup").read_text())
        finally:
            daemon.send_signal(signal.SIGINT)


def idle_pacemaker(folder: Path) -> Memory | None:
    """That of corosync and Pacemaker's daemons. Nothing unless they are installed, and this is root."""
    if os.geteuid() != 0 or not shutil.which("pacemakerd") or not shutil.which("corosync"):
        return None
    sys.path += [str(TESTS), str(TESTS / "run")]
    (folder / "agents/none").mkdir(parents=True)
    cluster = importlib.import_module("live_cluster").LiveCluster(folder)
    try:
        cluster.await_node()
        for name in IDLE_RESOURCES:
            cluster.add(name, AGENT, {"state": f"/run/{name}"})
            if cluster.result(name, "start")["rc-code"] != "0":
                sys.exit(f"Pacemaker cannot start {name}")
        time.sleep(IDLE_SECONDS)
        daemons = cluster.run("pgrep", "^(pacemaker|corosync)").split()
        return memory_in(cluster.run("cat", *(f"/proc/{pid}/smaps_rollup" for pid in daemons)))
    finally:
        cluster.close()
