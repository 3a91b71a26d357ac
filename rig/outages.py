"""The hard cases of running without the store. Each gets a whole cluster, and the node that is active."""

import dataclasses
import sys
import time
from collections.abc import Callable
from pathlib import Path

from .cluster import Cluster, Json, others, running
from .faults import hang, inject, restart, signal_store
from .settings import NODES, SPARE, Settings, url

ON_PROMISES = "The services run on while all members hear each other"
GIVES_UP = "stopping all services on this node"
IS_MASTER = "this node is the master"


def begin_outage(cluster: Cluster, *nodes: str) -> None:
    """Returns when they run on promises. Any other host still has the store."""
    cluster.await_vouchers(*nodes)
    cluster.victims.update(NODES)
    with cluster.awaiting_log(ON_PROMISES, *nodes):
        cluster.lose_store(*nodes)


def await_empty(cluster: Cluster, node: str) -> None:
    cluster.until(lambda: not cluster.holdings(node), f"the stack to leave {node}")


def take_out(cluster: Cluster, node: str) -> None:
    """Returns when it is off, and on no list."""
    inject(cluster, "power-off", node)
    cluster.await_vouchers(*others(node))


def start_spare_as(cluster: Cluster, node: str) -> None:
    cluster.run("rm", "-rf", f"/run/rig/{SPARE}/disk/ocf-ha")
    (cluster.folder / SPARE / "disk/name").write_text(node)
    cluster.power_on(SPARE)


def outlive(cluster: Cluster, fault: str, node: str) -> None:
    """Neither the outage nor its end may disturb anything."""
    with cluster.undisturbed():
        inject(cluster, fault, node)
        cluster.let_pass(3)
        cluster.repair()
        cluster.settle()


def killed(cluster: Cluster, active: str) -> None:
    """All of etcd is killed for three fence_timeouts. Nothing stops."""
    outlive(cluster, "kill-store", active)


def paused(cluster: Cluster, active: str) -> None:
    """All of etcd is paused for as long. Nothing stops."""
    outlive(cluster, "pause-store", active)


def channel_cut(cluster: Cluster, active: str) -> None:
    """The active node loses the channel, and keeps the store. Nothing stops."""
    outlive(cluster, "cut-channel", active)


def restart_in_place(cluster: Cluster, active: str) -> None:
    """The writer dies during an outage, and is restarted where it was."""
    begin_outage(cluster, *NODES)
    first = cluster.await_write(active)
    cluster.run("sh", "-c", "kill -s KILL $(cat /run/writer-*.pid)", node=active)
    cluster.until(lambda: cluster.await_write(active).run != first.run, "a new run of the writer")


def back_to_others(cluster: Cluster, active: str) -> None:
    """The store returns to all but the active node, whose stop hangs. They wait for its reset."""
    inject(cluster, "store-to-others", active)
    cluster.await_write(*others(active))


def back_to_active(cluster: Cluster, active: str) -> None:
    """The store returns to the active node alone. The others give up, and its service runs on."""
    line = cluster.await_write(active)
    with cluster.awaiting_log(GIVES_UP, *others(active)):
        inject(cluster, "store-to", active)
    cluster.let_pass(1.5)
    if not cluster.writes_on(line):
        raise cluster.failure("the service has stopped on the node that has the store")


def answers_lost(cluster: Cluster, active: str) -> None:
    """The active node's requests arrive, and the promises are lost. Its stop hangs."""
    begin_outage(cluster, *NODES)
    hang(cluster, active)
    cluster.let_pass(1)
    cluster.cut_channel(active, "in")
    cluster.regain_store(*others(active))
    cluster.await_write(*others(active))


def triangle(cluster: Cluster, active: str) -> None:
    """The active node hears two that do not hear each other. They give up, and it runs on."""
    one, other = others(active)
    with cluster.undisturbed():
        begin_outage(cluster, *NODES)
        with cluster.awaiting_log(GIVES_UP, one, other):
            cluster.cut_channel(one, peer=other)
        cluster.let_pass(2)


def return_unlisted(cluster: Cluster, joiner: str) -> None:
    take_out(cluster, joiner)
    with cluster.undisturbed():
        begin_outage(cluster, *others(joiner))
        cluster.cut_channel(joiner)  # or it would hear that they are vouched for, and never judge
        with cluster.awaiting_log(IS_MASTER, joiner):
            cluster.power_on(joiner)
        cluster.let_pass(3)


def late_joiner(cluster: Cluster, active: str) -> None:
    """A node that is on no list returns, and alone has the store. It takes nothing over."""
    return_unlisted(cluster, others(active)[0])


def node_down(cluster: Cluster, active: str) -> None:
    """A node was down before the outage. Its silence costs nothing."""
    take_out(cluster, others(active)[0])
    outlive(cluster, "kill-store", active)


def node_removed(cluster: Cluster, active: str) -> None:
    """A node is removed from the configuration, and dies during the outage. That costs nothing."""
    removed = others(active)[0]
    text = cluster.settings.configuration()
    listed = ", ".join(f'"{node}"' for node in others(removed))
    shorter = text.replace(", ".join(f'"{node}"' for node in NODES), listed)
    (cluster.folder / "shorter.toml").write_text(shorter.replace(cluster.settings.node_table(removed), ""))
    cluster.command("apply", "/run/rig/shorter.toml")
    begin_outage(cluster, *others(removed))
    cluster.power_off(removed)
    with cluster.undisturbed():
        cluster.let_pass(2)
    cluster.apply(cluster.settings)


def asker_paused(cluster: Cluster, active: str) -> None:
    """The active node's daemon is paused, and the store returns. The others wait for its reset."""
    begin_outage(cluster, *NODES)
    cluster.let_pass(1)
    cluster.signal(active, "ocf-ha", "STOP")
    cluster.regain_store(*NODES)
    cluster.await_write(*others(active))


def voucher_paused(cluster: Cluster, active: str) -> None:
    """A voucher's daemon is paused. The active node gives up, and stays so when promises could come again."""
    voucher = others(active)[0]
    begin_outage(cluster, *NODES)
    with cluster.awaiting_log(GIVES_UP, active):
        cluster.signal(voucher, "ocf-ha", "STOP")
    cluster.signal(voucher, "ocf-ha", "CONT")
    await_empty(cluster, active)
    runs = len(cluster.runs())
    cluster.let_pass(1)
    if len(cluster.runs()) > runs:
        raise cluster.failure("the service has started without the store")


def voucher_forgets(cluster: Cluster, active: str) -> None:
    """The vouchers take over, restart, lose the store, and hear the old node again. It stays stopped."""
    begin_outage(cluster, *NODES)
    cluster.cut_channel(active)
    cluster.regain_store(*others(active))
    cluster.await_write(*others(active))
    for node in others(active):
        with cluster.awaiting_log("this node is a member", node):
            restart(cluster, node, "ocf-ha")
    with cluster.undisturbed():
        begin_outage(cluster, *others(active))
        cluster.mend_cables()
        cluster.let_pass(2)


def second_host(cluster: Cluster, active: str) -> None:
    """Another host has the store, and the active node's name. It waits for a voucher's verdict."""
    with cluster.undisturbed():
        begin_outage(cluster, *NODES)
        with cluster.awaiting_log("holds this node's name", SPARE):
            start_spare_as(cluster, active)
        cluster.let_pass(2)
    hang(cluster, active)
    with cluster.awaiting_log("this node is a member", SPARE):
        cluster.regain_store(*others(active))
    cluster.await_write(SPARE, *others(active))


def replace_store(cluster: Cluster, fill: Callable[[str], object]) -> None:
    """Returns when the daemons have seen the new one, and refuse it."""
    with cluster.awaiting_log(ON_PROMISES, *NODES):
        signal_store(cluster, "KILL")
    with cluster.awaiting_log("no longer acts on it", *NODES):
        for node in NODES:
            cluster.run("rm", "-r", f"/run/rig/{node}/disk/etcd")
            fill(node)
        for node in NODES:
            cluster.start(node, "etcd")


def found_anew(cluster: Cluster) -> None:
    """The remedy that `status` gives. The repair then starts the daemons again."""
    cluster.power_off(SPARE)
    for node in NODES:
        cluster.signal(node, "ocf-ha", "TERM")
    cluster.await_ends(*NODES)


def emptied(cluster: Cluster, active: str) -> None:
    """etcd comes back empty, and a fresh daemon finds it. Nothing starts, and nothing stops."""
    with cluster.undisturbed():
        replace_store(cluster, lambda node: None)
        with cluster.awaiting_log("waiting for the nodes", SPARE):
            start_spare_as(cluster, others(active)[0])
        cluster.let_pass(2)
    found_anew(cluster)


def restored(cluster: Cluster, active: str) -> None:
    """etcd comes back from a snapshot that has the service elsewhere. Nothing starts, and nothing stops."""
    def restore(node: str) -> None:
        cluster.run("etcdctl", "snapshot", "restore", "/run/rig/snapshot.db", "--name", node,
                    "--data-dir", f"/run/rig/{node}/disk/etcd", "--initial-cluster", cluster.env["RIG_PEERS"],
                    "--initial-advertise-peer-urls", url(node, 2380))
    cluster.run("etcdctl", "--endpoints", url(active), "snapshot", "save", "/run/rig/snapshot.db")
    cluster.move_to(others(active)[0])
    with cluster.undisturbed():
        replace_store(cluster, restore)
        start_spare_as(cluster, active)
        cluster.let_pass(2)
    found_anew(cluster)


CASES = {case.__name__.replace("_", "-"): case
         for case in (killed, paused, channel_cut, restart_in_place, back_to_others, back_to_active,
                      answers_lost, triangle, late_joiner, node_down, node_removed, asker_paused,
                      voucher_paused, voucher_forgets, second_host, emptied, restored)}


def play_case(cluster: Cluster, name: str) -> None:
    """Raises RigError if the case does not go as it says, or the cluster is not whole again afterwards."""
    active = cluster.settle()
    cluster.await_vouchers(*NODES)
    CASES[name](cluster, active)
    cluster.repair()
    cluster.settle()


def play(settings: Settings, names: list[str], logs: Path | None) -> Json:
    """Each case gets a new rig."""
    overlaps = {}
    for name in names or CASES:
        print(time.strftime("%T"), f"{name}: {CASES[name].__doc__}", file=sys.stderr, flush=True)
        with running(dataclasses.replace(settings, has_spare=True), logs and logs / name) as cluster:
            play_case(cluster, name)
            overlaps[name] = len(cluster.overlaps())
    return {"cases": len(overlaps), "overlaps": sum(overlaps.values()), "overlaps_by_case": overlaps}
