"""The faults, and what must follow from each. Every scenario ends with a node that writes."""

import time
from collections.abc import Callable
from typing import NamedTuple

from rig.cluster import Json

from . import network
from .cluster import SERVICE, Cluster
from .forming import WITNESS, holder_of_address
from .network import NODES, peer
from .setups import FRESH, install, put
from .status import entry, is_member, is_whole, runs_on, sync_of, warns_of

REPLICA = "disk"
DAEMON = "$(systemctl show --value -p MainPID ocf-ha)"

Play = Callable[[Cluster, str], None]  # it is given the node that writes


class Scenario(NamedTuple):
    setup: str
    summary: str
    play: Play
    must_lose_writes: bool = False


def expect_alone(cluster: Cluster, node: str) -> None:
    cluster.expect_status(lambda status: runs_on(status, SERVICE, node) and not is_member(status, peer(node)),
                          f"{SERVICE} on {node}, and {peer(node)} away")


def await_takeover(cluster: Cluster, victim: str, since: float) -> None:
    cluster.await_writes(peer(victim))
    first = next(each for each in cluster.acknowledgements() if each.node != victim and each.time > since)
    cluster.figures["takeover_seconds"] = round(first.time - since, 1)
    expect_alone(cluster, peer(victim))


def expect_ending(cluster: Cluster, node: str, expected: str) -> None:
    ending = cluster.await_ending(node)
    cluster.expect(ending == expected, f"{node} went off by {ending}, and not by {expected}")


def expect_one_run(cluster: Cluster) -> None:
    cluster.await_writes(*NODES)
    cluster.expect(len({each.run for each in cluster.acknowledgements()}) == 1, "the writer was restarted")


def expect_lone_copy(cluster: Cluster, away: str) -> None:
    cluster.expect_status(
        lambda status: sync_of(status, away) in ("behind", "unknown") and warns_of(status, "no copy in sync"),
        f"that the copy on {away} is not in sync")


def move(cluster: Cluster, node: str) -> None:
    cluster.await_status(is_whole, "a whole cluster")
    cluster.command("relocate", SERVICE, node)
    cluster.await_writes(node)


def cut_off(cluster: Cluster, node: str) -> None:
    """DRBD blocks writes for 10 s. At the default fence_timeout the service would have stopped by then."""
    cluster.guests[node].run(f"""sed '/^nodes = /a fence_timeout = "60s"' /etc/ocf-ha/services.toml >/run/slow
                                 ocf-ha apply /run/slow --wait --etcd {network.ETCD}""")
    cluster.await_writes(node, count=20)
    began = time.monotonic()
    cluster.doom(node)
    network.cut(node)
    await_takeover(cluster, node, began)
    cluster.figures["acknowledged_while_cut"] = len(cluster.writes_since(began, node))


def drbd_cut(cluster: Cluster, primary: str) -> None:
    cut_off(cluster, primary)
    expect_lone_copy(cluster, primary)
    network.heal()
    cluster.boot(primary)
    move(cluster, primary)


def drbd_stale(cluster: Cluster, primary: str) -> None:
    def is_held(status: Json) -> bool:
        service = entry(status, "services", REPLICA)
        return bool(service.get("cause") == "copy-behind" and service["why"] and service["remedy"])

    stale = peer(primary)
    cluster.doom(stale).power_off()
    cluster.await_writes(primary, count=20)
    cluster.doom(primary).power_off()
    alone = time.monotonic()
    cluster.boot(stale)
    cluster.await_status(lambda status: is_held(status) or cluster.writes_since(alone, stale), "a hold")
    time.sleep(20)
    if cluster.writes_since(alone, stale):
        cluster.expect(False, "the stale copy was promoted")
        return
    cluster.expect_status(is_held, "that the hold lasts")
    cluster.boot(primary)
    cluster.await_status(is_whole, "a whole cluster")


def drbd_diverged(cluster: Cluster, primary: str) -> None:
    other = peer(primary)
    cluster.guests[other].run("""drbdadm disconnect r0; drbdadm primary --force r0; drbdadm secondary r0
                                 drbdadm connect r0""")
    cluster.await_writes(primary, count=20)
    cluster.expect_status(lambda status: warns_of(status, "split brain"), "a split brain")
    if (answer := cluster.ocf_ha("relocate", SERVICE, other)).returncode != 1:
        cluster.expect(False, f"relocate gave {answer.returncode}: {answer.stdout}{answer.stderr}")
        cluster.await_writes(other)
        return
    forced = cluster.ocf_ha("relocate", SERVICE, other, "--force", "--dry-run")
    cluster.expect(forced.returncode == 0, f"--force would be refused: {forced.stdout}{forced.stderr}")
    expect_one_run(cluster)
    cluster.guests[other].run("drbdadm disconnect r0 || :; drbdadm connect --discard-my-data r0")
    cluster.guests[primary].run("drbdadm adjust r0")
    move(cluster, other)
    cluster.expect_status(lambda status: is_whole(status) and not status["warnings"], "no warning")


def power_loss(cluster: Cluster, primary: str) -> None:
    began = time.monotonic()
    cluster.doom(primary).power_off()
    await_takeover(cluster, primary, began)
    expect_lone_copy(cluster, primary)


def hung_daemon(cluster: Cluster, active: str) -> None:
    guest = cluster.doom(active)
    guest.run(f"kill -STOP {DAEMON}")
    began = time.monotonic()
    await_takeover(cluster, active, began)
    expect_ending(cluster, active, "watchdog")
    cluster.figures["reset_seconds"] = round(guest.ended - began, 1)


def paused_guest(cluster: Cluster, active: str) -> None:
    began = time.monotonic()
    guest = cluster.doom(active)
    guest.pause()
    await_takeover(cluster, active, began)
    cluster.expect(cluster.fenced[:1] == [active], f"the fence agent was run for {cluster.fenced}")
    if guest.is_on():
        guest.resume()
        time.sleep(5)


def shut_down(cluster: Cluster, node: str, target: str, stop_seconds: int) -> None:
    cluster.doom(node).run(f"""echo {stop_seconds} >/run/slow-stop
                               systemctl start --no-block --job-mode=replace-irreversibly {target}""")


def nfs_reboot(cluster: Cluster, active: str) -> None:
    shut_down(cluster, active, "reboot.target", stop_seconds=10)
    expect_ending(cluster, active, "reboot")
    cluster.expect_status(lambda status: entry(status, "services", SERVICE).get("state") == "freeze",
                          f"that {SERVICE} waits for its node")
    cluster.boot(active)
    cluster.await_writes(active)
    cluster.await_status(is_whole, "a whole cluster")


def slow_shutdown(cluster: Cluster, active: str) -> None:
    """systemd is frozen just as the daemon asks it why it is to end."""
    cluster.guests[active].run(put("/run/stall", """echo 1 >/sys/fs/cgroup/init.scope/cgroup.freeze
                                                    kill -TERM $MAINPID; sleep 15
                                                    echo 0 >/sys/fs/cgroup/init.scope/cgroup.freeze""")
                               + put("/run/systemd/system/ocf-ha.service.d/stall.conf",
                                     "[Service]\nExecStop=sh -e /run/stall\n") + "systemctl daemon-reload")
    began = time.monotonic()
    shut_down(cluster, active, "poweroff.target", stop_seconds=25)
    expect_ending(cluster, active, "shutdown")
    await_takeover(cluster, active, began)


def busy_watchdog(cluster: Cluster, active: str) -> None:
    def let_systemd_watch(seconds: int) -> str:
        return ("busctl set-property org.freedesktop.systemd1 /org/freedesktop/systemd1 "
                f"org.freedesktop.systemd1.Manager RuntimeWatchdogUSec t {seconds * 10**6}")

    guest = cluster.guests[peer(active)]
    guest.run(f"systemctl stop ocf-ha; {let_systemd_watch(60)}")
    cluster.expect(guest.attempt("systemctl start ocf-ha").returncode != 0, "systemctl start gave 0")
    time.sleep(15)
    restarts = cluster.figures["restarts"] = int(guest.run("systemctl show --value -p NRestarts ocf-ha"))
    cluster.expect(restarts == 0, f"the daemon was restarted {restarts} times")
    cluster.expect("RuntimeWatchdogSec" in guest.run("journalctl --unit ocf-ha"), "the log names no remedy")
    expect_alone(cluster, active)
    guest.run(f"{let_systemd_watch(0)}; systemctl restart ocf-ha")
    expect_one_run(cluster)
    move(cluster, guest.name)


def upgrade(cluster: Cluster, active: str) -> None:
    for node in peer(active), active:
        guest = cluster.guests[node]
        install(guest, cluster.package)
        cluster.expect(guest.run("systemctl show --value -p NeedDaemonReload ocf-ha") == "no\n",
                       f"systemd on {node} still has the old unit")
        time.sleep(12)  # the old daemon monitors with the new agents
        guest.run(f"systemctl restart ocf-ha; test /proc/{DAEMON}/exe -ef /usr/bin/ocf-ha")
        cluster.await_status(is_whole, "a whole cluster")
    removal = cluster.guests[active].attempt("dpkg --remove ocfkit")
    cluster.expect("ocf-ha is running" in removal.stderr, "the package could be removed under its daemon")
    expect_one_run(cluster)
    move(cluster, peer(active))


def unit_failover(cluster: Cluster, active: str) -> None:
    runs = {each.run for each in cluster.acknowledgements()}
    cluster.guests[active].run("systemctl kill --signal KILL writer")
    cluster.until(lambda: cluster.acknowledgements()[-1].run not in runs, "a restart of the unit")
    cluster.expect(cluster.await_writes(*NODES) == active, "one failure has moved the unit")
    other = peer(active)
    began = time.monotonic()
    shut_down(cluster, active, "poweroff.target", stop_seconds=0)
    expect_ending(cluster, active, "shutdown")
    seconds = cluster.figures["shutdown_seconds"] = round(cluster.guests[active].ended - began, 1)
    cluster.expect(seconds < 90, "the unit's stop has waited for that of the daemon")
    cluster.await_writes(other)
    cluster.boot(active)
    cluster.await_status(is_whole, "a whole cluster")
    began = time.monotonic()
    cluster.doom(other).power_off()
    await_takeover(cluster, other, began)


def unit_states(cluster: Cluster, active: str) -> None:
    guest = cluster.guests[peer(active)]
    units = {"slow": "Type=oneshot\nRemainAfterExit=yes\nExecStart=sleep 15",
             "broken": "Type=exec\nExecStart=/missing",
             "orphan": "ExecStart=sleep 900\n[Unit]\nRequires=broken.service\nAfter=broken.service",
             "stubborn": "ExecStart=sleep 900\nKillSignal=CONT\nSendSIGKILL=no\nTimeoutStopSec=1"}
    guest.run("".join(put(f"/run/systemd/system/{name}.service", f"[Service]\n{text}\n")
                      for name, text in units.items())
              + "ln -s /dev/null /run/systemd/system/masked.service; systemctl daemon-reload")
    for words, expected in (("missing monitor", 7), ("missing stop", 0), ("missing start", 5),
                            ("masked start", 5), ("masked stop", 0),
                            *[("broken start", 1)] * 2, ("broken monitor", 7), ("broken stop", 0),
                            ("orphan start", 1), ("slow start --timeout 6s", 1), ("slow monitor", 0),
                            ("slow stop", 0), ("slow monitor", 7),
                            ("slow start & sleep 4; systemctl daemon-reexec; wait $!", 0),
                            ("stubborn start", 0), ("stubborn stop", 1), ("stubborn monitor", 1)):
        done = guest.attempt(f"ocf-run systemd:{words}")
        cluster.expect(done.returncode == expected, f"{words} gave {done.returncode}: {done.stderr}")


def three_commands(cluster: Cluster, active: str) -> None:
    cluster.expect(holder_of_address(cluster) == active, f"the address does not lead to {active}")
    began = time.monotonic()
    cluster.doom(active).power_off()
    await_takeover(cluster, active, began)
    cluster.until(lambda: holder_of_address(cluster) == peer(active), "the address to follow")
    cluster.boot(active)
    cluster.await_status(lambda status: is_whole(status) and not status["warnings"], "all three again")
    cluster.doom(WITNESS).power_off()
    cluster.expect_status(lambda status: is_whole(status) and warns_of(status, "no further loss"),
                          "that the witness is missed")
    cluster.expect(len({each.run for each in cluster.acknowledgements()}) == 2, "the writer was restarted")


def control(cluster: Cluster, primary: str) -> None:
    cluster.on_each(NODES, lambda guest: guest.run(
        "sed -i '/^ *fencing /d' /etc/drbd.d/r0.res; sync; drbdadm adjust r0"))
    cluster.expect_status(lambda status: warns_of(status, "neither fencing"), "that DRBD has no fencing")
    cut_off(cluster, primary)


SCENARIOS = {
    "drbd-cut": Scenario("drbd", "cut the primary from its peer and etcd, but not from its client", drbd_cut),
    "drbd-stale": Scenario("drbd", "power off the secondary, then the primary, and boot the secondary",
                           drbd_stale),
    "drbd-diverged": Scenario("drbd", "cause a split brain, and relocate onto the other copy", drbd_diverged),
    "power-loss": Scenario("drbd", "cut the primary's power", power_loss),
    "hung-daemon": Scenario("shared-disk", "SIGSTOP the daemon of the active node", hung_daemon),
    "paused-guest": Scenario("fence-agent", "pause the active node, and its watchdog with it", paused_guest),
    "nfs-reboot": Scenario("nfs", "reboot the active node, whose service on NFS is slow to stop", nfs_reboot),
    "slow-shutdown": Scenario("shared-disk", "shut the active node down, while systemd does not answer",
                              slow_shutdown),
    "busy-watchdog": Scenario("shared-disk", "start a daemon while systemd holds the watchdog",
                              busy_watchdog),
    "upgrade": Scenario("old-package", "upgrade the package and restart the daemon, node by node", upgrade),
    "unit-failover": Scenario("unit", "kill a systemd unit, shut its node down, and cut the next one's power",
                              unit_failover),
    "unit-states": Scenario("unit", "run missing, broken, slow and stubborn units", unit_states),
    "three-commands": Scenario(FRESH, "run init and join, cut the active node's power, then the witness's",
                               three_commands),
    "control": Scenario("drbd", "as drbd-cut, but without DRBD's fencing: writes must be lost",
                        control, must_lose_writes=True),
}
