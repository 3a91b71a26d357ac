"""The planned move and the many services of docs/reference/benchmarks.md."""

import dataclasses
import statistics
from collections import Counter
from pathlib import Path

from . import observer
from .cluster import Cluster, Json, Key, now, others, running
from .settings import SERVICE, Settings, markers


def one_move(cluster: Cluster) -> tuple[float, float]:
    """The seconds from the command to the end of the last start, and those in which an agent ran."""
    target = others(cluster.settle())[0]
    earlier, began = len(cluster.steps()), now()
    cluster.command("relocate", SERVICE, target)
    cluster.await_write(target)
    cluster.settle()
    steps = cluster.steps()[earlier:]
    return steps[-1].time - began, observer.busy_seconds(steps)


def planned_move(settings: Settings, runs: int, logs: Path | None) -> Json:
    with running(dataclasses.replace(settings, is_traced=True), logs) as cluster:
        moves = [one_move(cluster) for _ in range(runs)]
        return {"move_seconds": round(statistics.median(whole for whole, _ in moves), 2),
                "agents_seconds": round(statistics.median(agents for _, agents in moves), 2),
                "added_seconds": round(statistics.median(whole - agents for whole, agents in moves), 2),
                "most_added_seconds": round(max(whole - agents for whole, agents in moves), 2),
                "overlaps": len(cluster.overlaps())}


def idle_writes(cluster: Cluster, heartbeats: int) -> list[Key]:
    """The keys that are written while each node sends so many heartbeats, and how often."""
    before = Counter({key.name: key.writes for key in cluster.keys()})
    cluster.await_heartbeats(heartbeats)
    return [key._replace(writes=key.writes - before[key.name])
            for key in cluster.keys() if key.writes != before[key.name]]


def idle_rates(cluster: Cluster) -> Json:
    began = now()
    keys = idle_writes(cluster, 30)
    seconds = now() - began
    return {"keys": len(keys),
            "writes_per_second": round(sum(key.writes for key in keys) / seconds, 1),
            "bytes_per_second": round(sum(key.writes * key.size for key in keys) / seconds)}


def add_markers(cluster: Cluster, count: int) -> None:
    """Returns once all of them run."""
    def all_run() -> bool:
        return sum(1 for entry in cluster.status().get("services", []) if entry["running"]) == count + 1
    cluster.apply(dataclasses.replace(cluster.settings, services=cluster.settings.services + markers(count)))
    cluster.until(all_run, f"{count} services to run", pause=1)


def many_services(settings: Settings, count: int, logs: Path | None) -> Json:
    with running(settings, logs) as cluster:
        idle_before, began = idle_rates(cluster), now()
        add_markers(cluster, count)
        seconds = now() - began
        cluster.settle()
        return {"services": count, "settle_seconds": round(seconds, 1), "idle_before": idle_before,
                "idle_after": idle_rates(cluster), "overlaps": len(cluster.overlaps())}
