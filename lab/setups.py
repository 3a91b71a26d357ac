"""The clusters from which scenarios begin. Each is prepared once, and saved while it runs."""

import contextlib
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rig.room import SOURCE

from .cluster import DIRECTORY, JOURNAL, SERVICE, Cluster
from .guest import KERNEL_FLAGS, MACHINE, SHARED_DISK, Guest
from .host import PARTS, Cache, run
from .network import CLIENT_PORT, ETCD, FILE_SERVER, HOST, NODES, POWER_PORT, address
from .package import Package
from .status import is_whole

EXAMPLE = SOURCE / "examples/ha/drbd"
FIRST = NODES[:1]
WRITER = f'agent = "ocf:lab:writer"\nparams = {{ file = "{JOURNAL}", client = "{HOST}:{CLIENT_PORT}" }}'

Step = tuple[tuple[str, ...], str]  # a script, for these guests at the same time


@dataclass(frozen=True)
class Setup:
    name: str
    steps: list[Step] = field(default_factory=list)
    is_old: bool = False  # its nodes have the package from which to upgrade


def put(path: str, text: str, mode: str = "644") -> str:
    return f"printf %s {shlex.quote(text)} | install -D --mode={mode} /dev/stdin {path}\n"


def start(configuration: str, agent: str = WRITER) -> Step:
    writer = f"\n[service.{SERVICE}.resource.writer]\n{agent}\n"
    defaults = f'OCF_HA_ETCD={ETCD}\nOCF_HA_FLAGS="--watchdog /dev/watchdog"\n'
    return NODES, (put("/usr/lib/ocf/resource.d/lab/writer", (PARTS / "writer").read_text(), "755")
                   + put("/usr/local/lib/write.py", (PARTS / "write.py").read_text())
                   + put("/etc/ocf-ha/services.toml", configuration + writer)
                   + put("/etc/default/ocf-ha", defaults)
                   + f"mkdir -p {DIRECTORY}; systemctl enable ocf-ha; sync; systemctl start ocf-ha")


def one_mount(device: str, fstype: str, options: str = "noatime") -> str:
    return f"""[cluster]
nodes = {list(NODES)}

[service.{SERVICE}.resource.data]
agent = "ocf:ocfkit:mount"
params = {{ device = "{device}", directory = "{DIRECTORY}", fstype = "{fstype}", options = "{options}" }}
"""


def drbd() -> Setup:
    """The commands are those of docs/guides/drbd.md."""
    return Setup("drbd", [
        (NODES, put("/etc/drbd.d/r0.res", (EXAMPLE / "r0.res").read_text())
         + "modprobe drbd; drbdadm create-md r0; drbdadm up r0"),
        (FIRST, """drbdadm wait-connect r0
                   drbdadm -- --clear-bitmap new-current-uuid r0/0
                   drbdadm primary r0; mkfs.ext4 -q /dev/drbd0; drbdadm secondary r0"""),
        (NODES, "drbdadm down r0"),
        start((EXAMPLE / "cluster.toml").read_text())])


def shared_disk(name: str = "shared-disk", more: str = "", is_old: bool = False) -> Setup:
    return Setup(name, [(FIRST, f"mkfs.ext4 -q {SHARED_DISK}"), start(one_mount(SHARED_DISK, "ext4") + more)],
                 is_old)


def fence_agent() -> Setup:
    nodes = "".join(f'\n[node.{node}]\nfence_agent = "fence_lab"\n'
                    f'fence_options = {{ ip = "{HOST}", ipport = "{POWER_PORT}" }}\n' for node in NODES)
    plain = shared_disk("fence-agent", nodes)
    agent = put("/usr/sbin/fence_lab", (PARTS / "fence_lab").read_text(), "755")
    return Setup(plain.name, [(NODES, agent), *plain.steps])


def nfs() -> Setup:
    """Version 3 without locks has no grace period to wait for."""
    return Setup("nfs", [
        ((FILE_SERVER,), put("/etc/exports", "/srv *(rw,sync,no_root_squash,no_subtree_check)\n")
         + "systemctl start rpcbind nfs-server"),
        start(one_mount(f"{address(FILE_SERVER)}:/srv", "nfs", "vers=3,nolock"))])


def writer_unit() -> str:
    """The drop-in is that of docs/guides/systemd-units.md."""
    writer = f"""[Unit]
RequiresMountsFor={DIRECTORY}
[Service]
ExecStart=python3 -IS /usr/local/lib/write.py {JOURNAL} {HOST}:{CLIENT_PORT}
Restart=always
"""
    return (put("/lib/systemd/system/writer.service", writer)
            + put("/etc/systemd/system/writer.service.d/ocf-ha.conf",
                  "[Unit]\nBefore=ocf-ha.service\n[Service]\nRestart=no\n") + "systemctl daemon-reload")


def unit() -> Setup:
    return Setup("unit", [(NODES, writer_unit()), (FIRST, f"mkfs.ext4 -q {SHARED_DISK}"),
                          start(one_mount(SHARED_DISK, "ext4"), 'agent = "systemd:writer"')])


FRESH = "fresh"  # no cluster yet, and so not among these
SETUPS = {setup.name: setup for setup in (drbd(), shared_disk(), fence_agent(), nfs(), unit(),
                                          shared_disk("old-package", is_old=True))}


def install(guest: Guest, package: Package) -> None:
    with package.file.open("rb") as file:
        guest.run("cat >/run/ocfkit.deb; dpkg --install /run/ocfkit.deb; rm /run/ocfkit.deb; sync", file)


@dataclass(frozen=True)
class Lab:
    """Each saved state builds on an earlier one: booted guests, then the package, then a setup."""

    cache: Cache
    image: Path
    package: Package
    old_package: Package
    logs: Path

    @contextlib.contextmanager
    def resumed(self, saved: Path | None, name: str) -> Iterator[Cluster]:
        """Its logs are kept under that name."""
        with contextlib.closing(Cluster(self.image, saved, self.package)) as cluster:
            try:
                if saved:
                    cluster.resume(saved)
                yield cluster
            finally:
                cluster.keep_logs(self.logs / name)

    def booted(self) -> Path:
        def make(target: Path) -> None:
            with self.resumed(None, "booted") as cluster:
                cluster.boot(*NODES)
                cluster.save(target)
        versions = run("qemu-system-x86_64", "--version"), run("etcd", "--version")
        return self.cache.entry("booted", (self.image, MACHINE, KERNEL_FLAGS, versions), make)

    def installed(self, package: Package) -> Path:
        def make(target: Path) -> None:
            with self.resumed(booted, "installed") as cluster:
                cluster.on_each(NODES, lambda guest: install(guest, package))
                cluster.save(target)
        booted = self.booted()
        return self.cache.entry("installed", (booted, package.folder), make)

    def prepared(self, setup: Setup) -> Path:
        def make(target: Path) -> None:
            with self.resumed(installed, setup.name) as cluster:
                for names, script in setup.steps:
                    cluster.boot(*names)
                    cluster.on_each(names, lambda guest: guest.run(script))
                cluster.await_status(is_whole, "a whole cluster")
                cluster.await_writes(*NODES)
                cluster.save(target)
        installed = self.installed(self.old_package if setup.is_old else self.package)
        return self.cache.entry(setup.name, (installed, setup.steps), make)

    @contextlib.contextmanager
    def running(self, setup: str, name: str) -> Iterator[Cluster]:
        """A whole cluster, whose service writes; or fresh guests with the package."""
        saved = self.installed(self.package) if setup == FRESH else self.prepared(SETUPS[setup])
        with self.resumed(saved, name) as cluster:
            if setup != FRESH:
                cluster.await_status(is_whole, "a whole cluster")
            yield cluster
