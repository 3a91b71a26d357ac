"""The machine room: three nodes and a switch, in namespaces that end with this process."""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from .settings import CHANNEL_PORT, NODES, Settings

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("OCFKIT_BUILD", SOURCE / "build")).resolve()
PARTS = SOURCE / "rig/parts"
PATH = "/run/rig/bin:/usr/sbin:/usr/bin:/sbin:/bin:" + os.environ.get("PATH", "")
PATIENCE = 180

IS_ROOT = os.geteuid() == 0
UNSHARE = ["unshare", *([] if IS_ROOT else ["--user", "--map-root-user"]), "--mount", "--pid", "--net",
           "--fork", "--mount-proc", "--kill-child"]

Program = Literal["ocf-ha", "etcd"]
PROGRAMS: tuple[Program, ...] = ("etcd", "ocf-ha")
Direction = Literal["both", "in", "out"]
PORT_MATCHES = {"in": ["oifname"], "out": ["iifname"], "both": ["oifname", "iifname"]}


class RigError(Exception):
    """The rig could not do as asked, or the cluster did not."""


def obstacle() -> str:
    """Why no rig can run here, or nothing."""
    programs = ["etcd", "etcdctl", "nft", "ip", "unshare", "fuser", str(BUILD / "bin/ocf-ha"),
                "/usr/lib/ocf/resource.d/heartbeat/Filesystem"]
    if missing := [program for program in programs if not shutil.which(program, path=PATH)]:
        return f"not installed: {', '.join(missing)}"
    probe = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return f"no namespaces: {probe.stderr.strip()}" if probe.returncode else ""


def has_real_root() -> bool:
    return IS_ROOT and Path("/proc/self/uid_map").read_text().split()[2] != "1"


def may_raise_priority() -> bool:
    return subprocess.run([*UNSHARE, "chrt", "--fifo", "50", "true"], capture_output=True).returncode == 0


class Room:
    """Its nodes are off at first."""

    def __init__(self, settings: Settings) -> None:
        sanitizers = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        self.env = {"PATH": PATH, **sanitizers, **settings.environment()}
        self.hosts = settings.hosts()
        self.cut_off: set[str] = set()
        self.without_store: set[str] = set()
        self.first = subprocess.Popen(
            [*UNSHARE, "bash", str(PARTS / "room.bash"), str(PARTS), sys.executable, *self.hosts], cwd=BUILD,
            env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, umask=0o022, start_new_session=True)
        assert self.first.stdout
        if any(self.first.stdout.readline() != b"ready\n" for _ in self.hosts):
            self.close()
            raise RigError("the rig's namespaces could not be prepared")
        spaces = f"/proc/{self.first.pid}/ns"
        self.enter = ["nsenter", *([] if IS_ROOT else [f"--user={spaces}/user", "--preserve-credentials"]),
                      f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children", f"--net={spaces}/net"]
        self.folder = Path(f"/proc/{self.first.pid}/root/run/rig")
        (self.folder / "cluster.toml").write_text(settings.configuration())
        if settings.earlier_program:
            self.install_earlier(settings.earlier_program)

    def install_earlier(self, program: Path) -> None:
        (self.folder / "earlier").mkdir()
        shutil.copy(program, self.folder / "earlier/ocf-ha")
        if (helper := program.with_name("ocf-ha-compat")).exists():
            shutil.copy(helper, self.folder / "earlier")
        for node in NODES:
            (self.folder / node / "disk/is-earlier").touch()

    def close(self) -> None:
        self.first.communicate(timeout=PATIENCE)

    def attempt(self, *command: str, node: str = "", stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Runs a command on a node, or else beside the switch, where no partition holds."""
        inner = []
        if node:
            if not (first_process := self.ask_board(node, "state")[0]):
                return subprocess.CompletedProcess(command, 1, "", f"{node} is off\n")
            inner = ["nsenter", f"--target={first_process}", "--mount", "--pid", "--net", "--uts", "--ipc"]
        return subprocess.run([*self.enter, *inner, *command], env=self.env, input=stdin, text=True,
                              errors="replace", capture_output=True, timeout=PATIENCE)

    def run(self, *command: str, node: str = "", stdin: str = "") -> str:
        done = self.attempt(*command, node=node, stdin=stdin)
        if done.returncode != 0:
            raise RigError(f"{' '.join(command)} gave {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def run_if_on(self, node: str, *command: str) -> None:
        try:
            self.run(*command, node=node)
        except RigError:
            if self.is_on(node):
                raise

    def read(self, name: str) -> str:
        path = self.folder / name
        return path.read_text(errors="replace") if path.exists() else ""

    def ask_board(self, node: str, order: str) -> tuple[int, int]:
        try:
            with socket.socket(socket.AF_UNIX) as board:
                board.settimeout(PATIENCE)
                board.connect(str(self.folder / node / "power"))
                board.sendall(f"{order}\n".encode())
                first_process, resets = map(int, board.recv(64).split())
        except (OSError, ValueError) as error:
            raise RigError(f"the board of {node} has failed: {self.read(f'{node}/board.log')}") from error
        return first_process, resets

    def power_on(self, *nodes: str) -> None:
        for node in nodes:
            self.ask_board(node, "on")

    def power_off(self, *nodes: str) -> None:
        for node in nodes:
            self.ask_board(node, "off")

    def is_on(self, node: str) -> bool:
        return self.ask_board(node, "state")[0] != 0

    def resets(self, nodes: Sequence[str] = NODES) -> int:
        """How often their watchdogs have fired. A node then stays off."""
        return sum(self.ask_board(node, "state")[1] for node in nodes)

    def drop(self, node: str, direction: Direction, packets: str) -> None:
        self.run("nft", "; ".join(f"add rule bridge rig cuts {match} {node} {packets} drop"
                                  for match in PORT_MATCHES[direction]))

    def partition(self, node: str, direction: Direction = "both") -> None:
        """Drops the packets that go in to a node, out of it, or both."""
        self.drop(node, direction, "ether type ip")
        self.cut_off.add(node)

    def cut_channel(self, node: str, direction: Direction = "both", peer: str = "") -> None:
        """The same for the daemons' messages alone, with all peers or with one."""
        packets = f"ether type ip meta l4proto {{ tcp, udp }} th dport {CHANNEL_PORT}"
        if peer:
            self.drop(node, "in", f"iifname {peer} {packets}")
            self.drop(node, "out", f"oifname {peer} {packets}")
        else:
            self.drop(node, direction, packets)

    def lose_store(self, *nodes: str, only_answers: bool = False) -> None:
        """Their daemons reach no member of etcd, not even their own, while etcd itself works on."""
        hook, packets = "output", "ip daddr 192.0.2.0/24 tcp dport 2379"
        if only_answers:
            hook, packets = "input", "ip saddr 192.0.2.0/24 tcp sport 2379 tcp flags & psh == psh"
        rules = (f"add table ip store; add chain ip store {hook} {{ type filter hook {hook} priority 0; }}; "
                 f"add rule ip store {hook} {packets} drop")
        for node in nodes:
            self.run_if_on(node, "nft", rules)
            self.without_store.add(node)

    def regain_store(self, *nodes: str) -> None:
        for node in self.without_store.intersection(nodes):
            self.run_if_on(node, "nft", "add table ip store; delete table ip store")
            self.without_store.remove(node)

    def lose_gateway(self, *nodes: str) -> None:
        """The switch no longer answers their pings."""
        self.run("nft", f"add rule bridge rig gateway iifname {{ {', '.join(nodes)} }} ip protocol icmp drop")

    def mend_cables(self) -> None:
        self.run("nft", "flush chain bridge rig cuts; flush chain bridge rig gateway")
        self.cut_off.clear()

    def heal(self) -> None:
        self.mend_cables()
        self.regain_store(*self.hosts)

    def start(self, node: str, program: Program) -> None:
        """Does nothing if it runs, or if the node is off."""
        self.attempt("node", "start", program, node=node)

    def signal(self, node: str, program: Program, name: str) -> bool:
        """Whether the program was there."""
        return self.attempt("node", "signal", program, name, node=node).returncode == 0

    def is_running(self, node: str, program: Program) -> bool:
        return self.attempt("test", "-e", f"/run/{program}.pid", node=node).returncode == 0

    def exits(self, node: str, program: Program) -> list[int]:
        """The status of each time that it ended while its node was on."""
        lines = map(str.split, self.read(f"{node}/exits").splitlines())
        return [int(status) for name, status in lines if name == program]

    def keep_logs(self, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        for log in self.folder.glob("n?/*.log"):
            shutil.copyfile(log, target / f"{log.parent.name}-{log.name}")
        for log in self.folder.glob("n?/disk/var/log/*/*.log"):
            shutil.copyfile(log, target / f"{log.relative_to(self.folder).parts[0]}-{log.name}")
        for name in "san/trace", "san/volume/export/journal":
            shutil.copyfile(self.folder / name, target / Path(name).name)
