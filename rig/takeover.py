"""The time from the active node's power cut to the first write on another."""

import contextlib
import os
import random
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from .cluster import Cluster, Json, now, others, running
from .faults import inject
from .pacemaker import PacemakerStack
from .settings import NODES, Settings


class Roles(NamedTuple):
    is_master: bool
    leads_etcd: bool


VICTIMS = {"plain": Roles(False, False), "master": Roles(True, False), "etcd-leader": Roles(False, True),
           "both": Roles(True, True)}


def cast(cluster: Cluster, roles: Roles) -> None:
    """Moves the service, and the lead of etcd, so that the active node has just these roles."""
    master = cluster.master()
    victim = master if roles.is_master else random.choice(others(master))
    cluster.move_to(victim)
    cluster.give_etcd_lead(victim if roles.leads_etcd else random.choice(others(victim)))


def cut_power(cluster: Cluster, victim: str) -> Json:
    # The cut falls anywhere between two heartbeats.
    time.sleep(random.uniform(0, cluster.settings.fence_timeout / 20))
    killed = now()
    inject(cluster, "power-off", victim)
    return {"seconds": round(cluster.await_takeover(victim, killed), 2), "overlaps": len(cluster.overlaps())}


def under_ocf_ha(settings: Settings, roles: Roles | None, logs: Path | None) -> Json:
    with running(settings, logs) as cluster:
        if roles:
            cast(cluster, roles)
        victim = cluster.settle()
        had = {"was_master": cluster.master() == victim, "led_etcd": cluster.leads_etcd(victim)}
        return cut_power(cluster, victim) | had


def under_pacemaker(settings: Settings, is_tuned: bool, is_master: bool, logs: Path | None) -> Json:
    with contextlib.closing(PacemakerStack(settings)) as cluster:
        try:
            cluster.power_on(*NODES)
            victim = cluster.serve(settings.fence_after if is_tuned else None, is_master)
            return cut_power(cluster, victim)
        finally:
            if logs:
                cluster.keep_logs(logs)


def summary(results: list[Json]) -> Json:
    seconds = [result["seconds"] for result in results]
    return {"median": round(statistics.median(seconds), 2), "least": min(seconds), "most": max(seconds)}


def measure(settings: Settings, runs: int, victims: list[str], has_pacemaker: bool,
            logs: Path | None) -> Json:
    """The cases take turns. The first victim gives `takeover_seconds`. With none, any will do."""
    ours: dict[str, list[Json]] = {name: [] for name in victims or ["any"]}
    theirs: dict[str, list[Json]] = {}
    tunings = [False, True] if settings.fence_after else [False]
    for _ in range(runs):
        for name, results in ours.items():
            folder = logs and (logs / name if victims else logs)
            results.append(under_ocf_ha(settings, VICTIMS.get(name), folder))
        for name in [name for name in ours if name in ("any", "plain", "master")] or ["plain"]:
            for is_tuned in tunings if has_pacemaker else []:
                case = f"pacemaker-{'tuned-' if is_tuned else ''}{name.replace('any', 'plain')}"
                theirs.setdefault(case, []).append(
                    under_pacemaker(settings, is_tuned, name == "master", logs and logs / case))
    cases = ours | theirs
    return {"takeover_seconds": summary(next(iter(ours.values())))["median"],
            "overlaps": sum(result["overlaps"] for results in cases.values() for result in results),
            "fence_timeout": settings.fence_timeout, "fence_after": settings.fence_after,
            "load": round(os.getloadavg()[1], 1),
            "cases": [{"case": name, **summary(results)} for name, results in cases.items()],
            "runs": [result for results in ours.values() for result in results]}
