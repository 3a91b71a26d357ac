"""Real Pacemaker on the same nodes, with the same resources and the same fence agent."""

import contextlib
import dataclasses
import os
import random
import shutil
import statistics
import time
import tomllib
from pathlib import Path

from .cluster import Cluster, Json, others
from .databases import DatabaseCluster
from .drill import Drill
from .room import PARTS, PATH, RigError, has_real_root, obstacle
from .settings import ADDRESS, NODES, SERVICE, STACK, Settings

FENCING = """
property stonith-action=off
rsc_defaults resource-stickiness=10
primitive fence stonith:fence_rig params pcmk_host_list="n1 n2 n3"
"""

# Just the orders that ocf-ha derives, so that the address starts beside the mounts here too.
STACK_RULES = """
order mounts Mandatory: data export writer
order served Mandatory: address writer
colocation together inf: data export address writer
location first data 5: {node}
"""

# The agent's advised time-outs, and the example's monitor.
CONFIGURATION = """
primitive postgres ocf:heartbeat:pgsqlms params {parameters} \
    op start timeout=60s op stop timeout=60s op promote timeout=30s op demote timeout=120s \
    op notify timeout=60s \
    op monitor interval=5s timeout=30s role=Promoted op monitor interval=6s timeout=30s role=Unpromoted
clone db postgres meta promotable=true notify=true
primitive ip ocf:heartbeat:IPaddr2 params ip={address} cidr_netmask=24 op monitor interval=10s
colocation together inf: ip db:Promoted
order after-promotion Mandatory: db:promote ip:start
"""


def obstacle_to_pacemaker() -> str:
    if missing := [name for name in ("corosync", "pacemakerd", "crm") if not shutil.which(name, path=PATH)]:
        return f"not installed: {', '.join(missing)}"
    return obstacle() if has_real_root() else "Pacemaker needs real root, since it changes user"


def start_pacemaker(cluster: Cluster, silence: float | None = None) -> None:
    """corosync gives a node up after `silence`: its token, and 1.2 times that for consensus."""
    token = [f"TOKEN_MS={round(silence * 1000 / 2.2)}"] if silence else []
    for node in NODES:
        cluster.run("env", *token, "bash", "-ec", (PARTS / "pacemaker.bash").read_text(), node=node)
    cluster.until(lambda: cluster.attempt("cibadmin", "-Q", node="n1").stdout.count('join="member"') == 3,
                  "the nodes to join", pause=1)


def configure(cluster: Cluster, text: str) -> None:
    cluster.run("env", "HOME=/tmp", "crm", "--force", "configure", "load", "update", "-", node="n1",
                stdin=FENCING + text)


def failure_under_pacemaker(cluster: Cluster, message: str) -> RigError:
    views = [cluster.attempt("crm_mon", "-1rf", node=node).stdout for node in NODES]
    return RigError("\n".join([message, *views]))


class PacemakerStack(Cluster):
    """The rig's own service."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(dataclasses.replace(settings, runs_ocf_ha=False, has_own_files=True))

    def serve(self, silence: float | None, is_on_master: bool) -> str:
        """Gives the node that writes, once Pacemaker has nothing left to do. Its master is the DC."""
        start_pacemaker(self, silence)
        master = self.run("crmadmin", "--dc_lookup", "--quiet", node="n1").strip()
        node = master if is_on_master else random.choice(others(master))
        primitives = ""
        for name, given in tomllib.loads(STACK)["service"][SERVICE]["resource"].items():
            parameters = " ".join(f'{key}="{value}"' for key, value in given["params"].items())
            primitives += f"primitive {name} {given['agent']} params {parameters} op monitor interval=10s\n"
        configure(self, primitives + STACK_RULES.format(node=node))
        self.await_write(node)
        self.run("crm_resource", "--wait", node=master)
        return node

    def failure(self, message: str) -> RigError:
        return failure_under_pacemaker(self, message)


class PacemakerCluster(DatabaseCluster):
    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(dataclasses.replace(settings, runs_ocf_ha=False), name)

    def apply_example(self) -> None:
        start_pacemaker(self)
        given = tomllib.loads(self.read("example/cluster.toml"))["service"]["db"]["resource"]["postgres"]
        parameters = " ".join(f"{name}={value}" for name, value in given["params"].items())
        configure(self, CONFIGURATION.format(parameters=parameters, address=ADDRESS))

    def settled_node(self) -> str:
        """Where the address is, once PAF has given each standby a score."""
        scores = [self.attempt("crm_attribute", "-N", node, "-n", "master-postgres", "-Gq", node="n1").stdout
                  for node in NODES]
        return "".join(self.holders()) if all(int(score or 0) > 1 for score in scores) else ""

    def failure(self, message: str) -> RigError:
        return failure_under_pacemaker(self, message)


def one_power_cut(cluster: DatabaseCluster, logs: Path | None) -> float:
    with contextlib.closing(cluster), cluster.serving(logs):
        time.sleep(random.uniform(0, 5))  # the cut falls anywhere between two monitors
        return float(Drill(cluster).cut_power(cluster.settle())["seconds"])


def compare(settings: Settings, runs: int, logs: Path | None) -> Json:
    """PAF's power cut. Both have a fence agent. Raises RigError if either loses a write."""
    settings = dataclasses.replace(settings, has_fence_agent=True)
    seconds: dict[str, list[float]] = {"ocf_ha": [], "pacemaker": []}
    for _ in range(runs):
        for name, kind in ("ocf_ha", DatabaseCluster), ("pacemaker", PacemakerCluster):
            seconds[name].append(one_power_cut(kind(settings, "paf"), logs and logs / name))
    return {**{name: {"median": round(statistics.median(each), 2), "least": min(each), "most": max(each)}
               for name, each in seconds.items()},
            "fence_timeout": settings.fence_timeout, "runs": runs, "load": round(os.getloadavg()[1], 1)}
