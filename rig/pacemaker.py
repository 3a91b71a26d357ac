"""PAF's power cut, under ocf-ha and under Pacemaker, on the same nodes and with the same database."""

import contextlib
import dataclasses
import os
import random
import statistics
import time
import tomllib
from pathlib import Path

from .cluster import Json
from .databases import DatabaseCluster
from .drill import Drill
from .room import PARTS, RigError
from .settings import ADDRESS, NODES, Settings

# The agent's advised time-outs, and the example's monitor.
CONFIGURATION = """
property stonith-action=off
rsc_defaults resource-stickiness=10
primitive fence stonith:fence_rig params pcmk_host_list="n1 n2 n3"
primitive postgres ocf:heartbeat:pgsqlms params {parameters} \
    op start timeout=60s op stop timeout=60s op promote timeout=30s op demote timeout=120s \
    op notify timeout=60s \
    op monitor interval=5s timeout=30s role=Promoted op monitor interval=6s timeout=30s role=Unpromoted
clone db postgres meta promotable=true notify=true
primitive ip ocf:heartbeat:IPaddr2 params ip={address} cidr_netmask=24 op monitor interval=10s
colocation together inf: ip db:Promoted
order after-promotion Mandatory: db:promote ip:start
"""


class PacemakerCluster(DatabaseCluster):
    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(dataclasses.replace(settings, runs_ocf_ha=False), name)

    def apply_example(self) -> None:
        for node in NODES:
            self.shell((PARTS / "pacemaker.bash").read_text(), node)
        self.until(lambda: self.attempt("cibadmin", "-Q", node="n1").stdout.count('join="member"') == 3,
                   "the nodes to join", pause=1)
        given = tomllib.loads(self.read("example/cluster.toml"))["service"]["db"]["resource"]["postgres"]
        parameters = " ".join(f"{name}={value}" for name, value in given["params"].items())
        self.run("env", "HOME=/tmp", "crm", "--force", "configure", "load", "update", "-", node="n1",
                 stdin=CONFIGURATION.format(parameters=parameters, address=ADDRESS))

    def settled_node(self) -> str:
        """Where the address is, once PAF has given each standby a score."""
        scores = [self.attempt("crm_attribute", "-N", node, "-n", "master-postgres", "-Gq", node="n1").stdout
                  for node in NODES]
        return "".join(self.holders()) if all(int(score or 0) > 1 for score in scores) else ""

    def failure(self, message: str) -> RigError:
        views = [self.attempt("crm_mon", "-1rf", node=node).stdout for node in NODES]
        return RigError("\n".join([message, *views]))


def one_power_cut(cluster: DatabaseCluster, logs: Path | None) -> float:
    with contextlib.closing(cluster), cluster.serving(logs):
        time.sleep(random.uniform(0, 5))  # the cut falls anywhere between two monitors
        return float(Drill(cluster).cut_power(cluster.settle())["seconds"])


def compare(settings: Settings, runs: int, logs: Path | None) -> Json:
    """Both have a fence agent. Raises RigError if either loses a write."""
    settings = dataclasses.replace(settings, has_fence_agent=True)
    seconds: dict[str, list[float]] = {"ocf_ha": [], "pacemaker": []}
    for _ in range(runs):
        for name, kind in ("ocf_ha", DatabaseCluster), ("pacemaker", PacemakerCluster):
            seconds[name].append(one_power_cut(kind(settings, "paf"), logs and logs / name))
    return {**{name: {"median": round(statistics.median(each), 2), "least": min(each), "most": max(each)}
               for name, each in seconds.items()},
            "fence_timeout": settings.fence_timeout, "runs": runs, "load": round(os.getloadavg()[1], 1)}
