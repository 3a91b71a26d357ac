"""What can be done to a node. Each fault lasts until `Cluster.repair`."""

from collections.abc import Callable
from typing import NamedTuple

from .cluster import Cluster, others
from .room import Program
from .settings import NODES, SERVICE


class Fault(NamedTuple):
    summary: str
    strike: Callable[[Cluster, str], object]
    evicts: bool  # if the node is the active one, another must take over


def restart(cluster: Cluster, node: str, program: Program) -> None:
    cluster.signal(node, program, "TERM")
    cluster.signal(node, program, "CONT")
    cluster.until(lambda: not cluster.is_running(node, program), f"{program} to end on {node}", pause=0.02)
    cluster.start(node, program)


def pause_etcd(cluster: Cluster, node: str) -> None:
    cluster.signal(node, "etcd", "STOP")


def lose_quorum(cluster: Cluster, survivor: str) -> None:
    cluster.victims.update(NODES)
    for node in others(survivor):
        cluster.signal(node, "etcd", "KILL")


def black_out(cluster: Cluster, _: str) -> None:
    cluster.victims.update(NODES)
    cluster.power_off(*NODES)


def hang_and_partition(cluster: Cluster, node: str) -> None:
    cluster.attempt("touch", "/run/hang", node=node)
    cluster.partition(node)


def hang_and_move(cluster: Cluster, node: str) -> None:
    cluster.attempt("touch", "/run/hang", node=node)
    cluster.ocf_ha("relocate", SERVICE, others(node)[0])


FAULTS = {
    "power-off": Fault("cut its power", Cluster.power_off, True),
    "partition": Fault("drop all its packets", Cluster.partition, True),
    "deafen": Fault("drop the packets to it", lambda cluster, node: cluster.partition(node, "in"), True),
    "mute": Fault("drop the packets from it", lambda cluster, node: cluster.partition(node, "out"), True),
    "pause": Fault("SIGSTOP its daemon", lambda cluster, node: cluster.signal(node, "ocf-ha", "STOP"), True),
    "kill": Fault("SIGKILL its daemon", lambda cluster, node: cluster.signal(node, "ocf-ha", "KILL"), True),
    "restart": Fault("restart its daemon", lambda cluster, node: restart(cluster, node, "ocf-ha"), False),
    "pause-etcd": Fault("SIGSTOP its etcd", pause_etcd, False),
    "lose-quorum": Fault("SIGKILL etcd on the other two", lose_quorum, False),
    "hang-partition": Fault("make its writer's stop hang, and cut it off", hang_and_partition, True),
    "hang-move": Fault("make its writer's stop hang, and move the service", hang_and_move, True),
    "black-out": Fault("cut the power of all three", black_out, False),
}


def inject(cluster: Cluster, name: str, node: str) -> None:
    cluster.victims.add(node)
    FAULTS[name].strike(cluster, node)
