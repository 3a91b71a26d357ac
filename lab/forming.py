"""Makes a cluster of fresh guests, with the commands of docs/guides/three-nodes.md."""

import re
import shlex
import subprocess
import time

from rig.room import RigError

from .cluster import DIRECTORY, SERVICE, Cluster
from .guest import SHARED_DISK
from .host import PARTS
from .network import FILE_SERVER, NODES, address
from .setups import install, one_mount, put, writer_unit
from .status import is_whole

WITNESS = FILE_SERVER
FLOATING = "192.0.2.100"
# An emulated guest is slow at TLS, and at this agent.
CONFIGURATION = one_mount(SHARED_DISK, "ext4").replace("\n", "\nfence_timeout = 60\n", 1) + f"""
[service.{SERVICE}.resource.address]
agent = "ocf:heartbeat:IPaddr2"
params = {{ ip = "{FLOATING}", cidr_netmask = "24" }}
monitor_interval = 60
timeout = {{ start = 120, stop = 120, monitor = 120 }}

[service.{SERVICE}.resource.writer]
agent = "systemd:writer"
after = ["address", "data"]
"""


def patiently(cluster: Cluster, name: str, command: str) -> str:
    """A starved guest can miss a time-out. Its operator would repeat the command, and the run counts that."""
    for _ in range(3):
        if (done := cluster.guests[name].attempt(command)).returncode == 0:
            return done.stdout
        if done.returncode != 2:
            break
        cluster.figures["repetitions"] = cluster.figures.get("repetitions", 0) + 1
    raise RigError(f"on {name}, a command gave {done.returncode}: {done.stdout}{done.stderr}")


def form_cluster(cluster: Cluster) -> None:
    first = cluster.guests[NODES[0]]
    cluster.boot(WITNESS)
    install(cluster.guests[WITNESS], cluster.package)
    writer = put("/usr/local/lib/write.py", (PARTS / "write.py").read_text()) + writer_unit()
    cluster.on_each(NODES, lambda guest: guest.run(f"mkdir {DIRECTORY}\n{writer}"))
    first.run(f"mkfs.ext4 -q {SHARED_DISK}; systemctl start etcd")  # as its package would have

    began = time.monotonic()
    said = [patiently(cluster, first.name, f"ocf-ha init --address {address(first.name)}")]
    first.run("systemctl disable --now etcd")  # as init advises
    for name, line in zip((NODES[1], WITNESS), re.findall(r"ocf-ha join .*", said[0]), strict=True):
        said.append(patiently(cluster, name, line))
    cluster.figures["forming_seconds"] = round(time.monotonic() - began, 1)
    cluster.has_own_etcd = True
    (cluster.folder / "forming.log").write_text("\n".join(said))
    cluster.expect("survives the loss of any one" in said[-1] and "no fencing" not in said[-1], said[-1])

    patiently(cluster, first.name, f"printf %s {shlex.quote(CONFIGURATION)} | ocf-ha apply - --wait")
    cluster.on_each(NODES, lambda guest: guest.run("sync"))
    cluster.await_status(is_whole, "a whole cluster")


def holder_of_address(cluster: Cluster) -> str:
    """Who answers the host there."""
    ssh = cluster.guests[NODES[0]].ssh()
    words = [ssh[0], "-oControlPath=none", "-oConnectTimeout=20", *ssh[1:-1], f"root@{FLOATING}", "uname -n"]
    return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout.strip()
