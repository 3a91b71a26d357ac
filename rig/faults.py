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
    is_outage: bool = False  # of the store alone, so with the channel it must stop nothing


def restart(cluster: Cluster, node: str, program: Program) -> None:
    cluster.signal(node, program, "TERM")
    cluster.signal(node, program, "CONT")
    cluster.until(lambda: not cluster.is_running(node, program), f"{program} to end on {node}", pause=0.02)
    cluster.start(node, program)


def hang(cluster: Cluster, node: str) -> None:
    """The writer then writes until its node loses power, so a takeover that comes too soon is an overlap."""
    cluster.attempt("touch", "/run/hang", node=node)


def pause_etcd(cluster: Cluster, node: str) -> None:
    cluster.signal(node, "etcd", "STOP")


def lose_quorum(cluster: Cluster, survivor: str) -> None:
    cluster.victims.update(NODES)
    for node in others(survivor):
        cluster.signal(node, "etcd", "KILL")


def signal_store(cluster: Cluster, name: str) -> None:
    cluster.victims.update(NODES)
    for node in NODES:
        cluster.signal(node, "etcd", name)


def return_store_to(cluster: Cluster, nodes: list[str]) -> None:
    """After an outage that is long enough for a takeover, if that counted from the last heartbeat."""
    cluster.victims.update(NODES)
    cluster.lose_store(*NODES)
    cluster.let_pass(1.1)
    cluster.regain_store(*nodes)


def hang_and_leave_out(cluster: Cluster, node: str) -> None:
    hang(cluster, node)
    return_store_to(cluster, others(node))


def lose_promises(cluster: Cluster, node: str) -> None:
    cluster.cut_channel(node, "in")
    signal_store(cluster, "STOP")


def black_out(cluster: Cluster, _: str) -> None:
    cluster.victims.update(NODES)
    cluster.power_off(*NODES)


def hang_and_partition(cluster: Cluster, node: str) -> None:
    hang(cluster, node)
    cluster.partition(node)


def hang_and_move(cluster: Cluster, node: str) -> None:
    hang(cluster, node)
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
    "lose-quorum": Fault("SIGKILL etcd on the other two", lose_quorum, False, True),
    "kill-store": Fault("SIGKILL etcd on all three", lambda cluster, _: signal_store(cluster, "KILL"),
                        False, True),
    "pause-store": Fault("SIGSTOP etcd on all three", lambda cluster, _: signal_store(cluster, "STOP"),
                         False, True),
    "lose-store": Fault("its daemon reaches no etcd, but its peers", Cluster.lose_store, True),
    "lose-answers": Fault("its requests reach etcd, and the answers are lost",
                          lambda cluster, node: cluster.lose_store(node, only_answers=True), True),
    "store-to": Fault("all lose the store, and it returns to this node alone",
                      lambda cluster, node: return_store_to(cluster, [node]), False),
    "store-to-others": Fault("all lose the store, and it returns to the others; its writer's stop hangs",
                             hang_and_leave_out, True),
    "cut-channel": Fault("drop the daemons' messages to and from it", Cluster.cut_channel, False),
    "lose-promises": Fault("SIGSTOP etcd on all three, and drop the messages to it", lose_promises, False),
    "hang-partition": Fault("make its writer's stop hang, and cut it off", hang_and_partition, True),
    "hang-move": Fault("make its writer's stop hang, and move the service", hang_and_move, True),
    "black-out": Fault("cut the power of all three", black_out, False),
}


def inject(cluster: Cluster, name: str, node: str) -> None:
    cluster.victims.add(node)
    FAULTS[name].strike(cluster, node)
