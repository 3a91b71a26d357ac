"""A prompt at which to break the guests."""

import subprocess
import time
from collections.abc import Callable

from rig.terminal import as_text, read_commands

from . import network
from .cluster import Cluster
from .guest import Guest
from .network import GUESTS

SWITCHES: dict[str, Callable[[Guest], None]] = {
    "power-off": Guest.power_off, "power-on": Guest.power_on, "pause": Guest.pause, "resume": Guest.resume}

HELP = """\
  power-off NODE, power-on NODE   a node stays off after a reset
  pause NODE, resume NODE         stop the whole machine, with its clocks and its watchdog
  cut NODE, heal                  cut it from the others and etcd, but not from its client
  status                          the guests and the last write, then ocf-ha status
  judge                           count the acknowledged writes that the writing node lacks
  wait SECONDS                    let time pass
  logs NODE                       the end of its console, which shows the kernel and the journal
  on NODE [COMMAND...]            run a command there, or a shell, such as: on n1 cat /proc/drbd
  ocf-ha WORDS...                 any command, such as: ocf-ha relocate files n2
  help, quit"""


def show_status(cluster: Cluster) -> None:
    for name, guest in cluster.guests.items():
        if guest.boots:
            print(f"{name}: {'on' if guest.is_on() else f'off, by {guest.ending}'}")
    for last in cluster.acknowledgements()[-1:]:
        print(f"last write: on {last.node}, {time.monotonic() - last.time:.1f} s ago\n")
    obey(cluster, ["ocf-ha", "status"])


def obey(cluster: Cluster, words: list[str]) -> None:
    match words:
        case []:
            pass
        case [switch, node] if switch in SWITCHES and node in GUESTS:
            SWITCHES[switch](cluster.guests[node])
        case ["cut", node] if node in GUESTS:
            network.cut(node)
        case ["heal"]:
            network.heal()
        case ["status"]:
            show_status(cluster)
        case ["judge"]:
            print(as_text(cluster.verdict()._asdict()).strip())
        case ["wait", seconds] if seconds.isdecimal():
            time.sleep(int(seconds))
        case ["logs", node] if node in GUESTS:
            print(cluster.guests[node].log(30))
        case ["on", node] if node in GUESTS:
            subprocess.run([*cluster.guests[node].ssh("-t"), "bash --login"])
        case ["on", node, *command] if node in GUESTS:
            done = cluster.guests[node].attempt(" ".join(command))
            print(done.stdout + done.stderr, end="")
        case ["ocf-ha", *command]:
            done = cluster.ocf_ha(*command)
            print(done.stdout + done.stderr, end="")
        case _:
            print(f"The nodes are {', '.join(network.NODES)}, and the commands:\n{HELP}")


def converse(cluster: Cluster) -> None:
    cluster.victims.update(GUESTS)
    show_status(cluster)
    print("\nTry: power-off NODE, wait 40, status, judge. Or: help")
    read_commands("lab", lambda words: obey(cluster, words))
