"""What a rig is made of, and the configuration that it runs."""

from dataclasses import dataclass
from pathlib import Path

NODES = ("n1", "n2", "n3")
SPARE = "n4"  # a host without etcd, which can run a daemon under the name of a node
CHANNEL_PORT = 7790
SERVICE = "files"
ADDRESS = "192.0.2.100"

# The shared disk is a folder that all nodes see. An overlay makes a true mount of it, even without root.
STACK = f"""
[service.files.resource.writer]
agent = "ocf:rig:writer"
params = {{ file = "/srv/export/journal", address = "{ADDRESS}" }}

[service.files.resource.address]
agent = "ocf:heartbeat:IPaddr2"
params = {{ ip = "{ADDRESS}", cidr_netmask = "24", nic = "eth0" }}

[service.files.resource.export]
agent = "ocf:heartbeat:Filesystem"

[service.files.resource.export.params]
device = "/srv/data/export"
directory = "/srv/export"
fstype = "none"
options = "bind"
force_unmount = "safe"

[service.files.resource.data]
agent = "ocf:heartbeat:Filesystem"

[service.files.resource.data.params]
device = "san"
directory = "/srv/data"
fstype = "overlay"
options = "lowerdir=/run/rig/san/empty,upperdir=/run/rig/san/volume,workdir=/run/rig/san/work,index=off"
"""

GATEWAY = "192.0.2.254"

# The service above leaves a node that cannot reach the switch.
PING = f"""
[service.gateway]
clone = true

[service.gateway.resource.ping]
agent = "ocf:pacemaker:ping"
params = {{ host_list = "{GATEWAY}", attempts = "1", timeout = "2" }}
monitor_interval = "1s"

[rule.connected]
services = ["files"]
require = ["pingd > 0"]
dampen = "8s"
"""


def url(node: str, port: int = 2379) -> str:
    return f"http://192.0.2.{node[1:]}:{port}"


def markers(count: int) -> str:
    """Services that cost next to nothing."""
    return "".join(f'\n[service.m{number}.resource.file]\nagent = "ocf:ocfkit:marker"\n'
                   f'params = {{ file = "/run/marker-{number}" }}\nmonitor_interval = "1h"\n'
                   for number in range(count))


@dataclass(frozen=True)
class Settings:
    fence_timeout: float = 20
    has_watchdog: bool = True
    has_fence_agent: bool = False
    fence_after: float | None = None
    has_channel: bool = True  # the daemons have a peer address
    has_spare: bool = False
    earlier_program: Path | None = None  # the ocf-ha that each node runs until it is upgraded
    is_traced: bool = False  # agents note their actions in the trace
    is_unfenced: bool = False  # the daemon is ocf-ha-unfenced, which must cause an overlap
    raises_priority: bool = False  # of the daemons, etcd and the watchdogs
    has_own_files: bool = False  # each node has its own /etc, logs and databases, which outlast its power
    runs_ocf_ha: bool = True  # or else a node boots with neither etcd nor the daemon
    services: str = STACK

    def hosts(self) -> tuple[str, ...]:
        return (*NODES, SPARE) if self.has_spare else NODES

    def node_table(self, node: str) -> str:
        return f'\n[node.{node}]\nfence_agent = "/run/rig/bin/fence_rig"\n'

    def configuration(self) -> str:
        nodes = ", ".join(f'"{node}"' for node in NODES)
        text = f'[cluster]\nnodes = [{nodes}]\nfence_timeout = "{round(self.fence_timeout * 1000)}ms"\n'
        if self.fence_after:
            text += f'fence_after = "{round(self.fence_after * 1000)}ms"\n'
        for node in NODES if self.has_fence_agent else ():
            text += self.node_table(node)
        return text + self.services

    def environment(self) -> dict[str, str]:
        """Of all that runs in the rig."""
        values = {"OCF_ROOT": "/run/rig/traced" if self.is_traced else "/run/rig/ocf",
                  "OCF_RUN_DIR": "/run/ocfkit",
                  "MODPROBE": "true",
                  "RIG_PEERS": ",".join(f"{node}={url(node, 2380)}" for node in NODES),
                  # At the default fence_timeout this is etcd's own default.
                  "RIG_ELECTION_MS": str(min(1000, round(self.fence_timeout * 50))),
                  "RIG_OWN_FILES": "yes" if self.has_own_files else "",
                  "RIG_BOOT": "etcd ocf-ha" if self.runs_ocf_ha else "",
                  "RIG_CHANNEL_PORT": str(CHANNEL_PORT) if self.has_channel else "",
                  "RIG_PRIORITY": "yes" if self.raises_priority else "",
                  "RIG_UNFENCED": "yes" if self.is_unfenced else "",
                  "RIG_WATCHDOG": "yes" if self.has_watchdog else ""}
        for place, node in enumerate(self.hosts()):
            values[f"RIG_ENDPOINTS_{node}"] = ",".join(map(url, NODES[place:] + NODES[:place]))
        return values
