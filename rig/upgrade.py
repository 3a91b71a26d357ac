"""A rolling upgrade from the real program of an earlier release, and what a mixed cluster must do."""

import dataclasses
import sys
import time
from pathlib import Path

from .cluster import Cluster, Json, now, others, running
from .faults import inject, restart
from .outages import GIVES_UP, outlive, return_unlisted
from .settings import NODES, Settings


def tell(step: str) -> None:
    print(time.strftime("%T"), step, file=sys.stderr, flush=True)


def upgrade(cluster: Cluster, node: str) -> None:
    tell(f"upgrading {node}")
    (cluster.folder / node / "disk/is-earlier").unlink()
    restart(cluster, node, "ocf-ha")
    cluster.settle()


def check_protocol_is_off(cluster: Cluster) -> None:
    cluster.await_heartbeats(3)
    if listed := {node: vouchers for node in NODES if (vouchers := cluster.vouchers(node))}:
        raise cluster.failure(f"sessions list vouchers while a member is of the earlier release: {listed}")


def apply_new_key(cluster: Cluster) -> str:
    """Gives the refusal, or nothing."""
    newer = dataclasses.replace(cluster.settings, has_fence_agent=True, fence_after=2)
    (cluster.folder / "newer.toml").write_text(newer.configuration())
    done = cluster.ocf_ha("apply", "/run/rig/newer.toml")
    return done.stderr if done.returncode else ""


def roll(cluster: Cluster) -> Json:
    with cluster.undisturbed():
        for node in NODES:
            check_protocol_is_off(cluster)
            if "earlier release" not in (refusal := apply_new_key(cluster)) or node not in refusal:
                raise cluster.failure(f"apply has not refused a key that {node} cannot read: {refusal}")
            upgrade(cluster, node)
        cluster.await_vouchers(*NODES)
        if refusal := apply_new_key(cluster):
            raise cluster.failure(f"apply still refuses: {refusal}")
        tell("all are upgraded; killing etcd")
        outlive(cluster, "kill-store", NODES[0])
    times = [write.time for write in cluster.writes()]
    return {"writer_starts": len(cluster.runs()), "watchdog_resets": cluster.resets(),
            "longest_pause_seconds": round(max(late - early for early, late in zip(times, times[1:])), 2)}


def fail_over_under(cluster: Cluster, master: str) -> float:
    victim = others(master)[0]
    cluster.move_to(victim)
    tell(f"cutting the power of {victim}, while {master} is old and the master")
    before, began = cluster.master(), now()
    inject(cluster, "power-off", victim)
    seconds = cluster.await_takeover(victim, began)
    if (before, cluster.master()) != (master, master):
        raise cluster.failure(f"{master} has not stayed the master, so this shows nothing")
    cluster.repair()
    cluster.settle()
    return round(seconds, 2)


def stay_mixed(cluster: Cluster) -> Json:
    old = cluster.master()
    for node in others(old):
        upgrade(cluster, node)
    seconds = fail_over_under(cluster, old)
    check_protocol_is_off(cluster)

    tell("pausing etcd, which must stop all nodes as before")
    with cluster.awaiting_log(GIVES_UP, *NODES):
        inject(cluster, "pause-store", old)
    cluster.repair()
    cluster.settle()

    tell(f"{old} leaves, and returns as the only one with the store")
    cluster.move_to(others(old)[0])
    cluster.settle()
    return_unlisted(cluster, old)
    cluster.repair()
    cluster.settle()
    check_protocol_is_off(cluster)
    return {"takeover_seconds_under_old_master": seconds}


def play(settings: Settings, program: Path, logs: Path | None) -> Json:
    """Raises RigError if a step fails."""
    results: Json = {"overlaps": 0}
    for part in roll, stay_mixed:
        with running(dataclasses.replace(settings, earlier_program=program),
                     logs and logs / part.__name__) as cluster:
            results |= part(cluster)
            results["overlaps"] += len(cluster.overlaps())
    return results
