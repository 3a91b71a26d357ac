"""The cluster in the room, as an operator and the observer see it."""

import base64
import contextlib
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from . import observer
from .room import PATIENCE, PROGRAMS, RigError, Room
from .settings import ADDRESS, NODES, SERVICE, Settings, url

Answer = TypeVar("Answer")
Json = dict[str, Any]

KILLED = 128 + 9


class Key(NamedTuple):
    name: str
    writes: int
    size: int


def now() -> float:
    """The writer's clock."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def others(node: str) -> list[str]:
    return [other for other in NODES if other != node]


class Cluster(Room):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.settings = settings
        self.victims: set[str] = set()  # they stay off until the repair
        self.revivals = 0

    def endpoints(self) -> str:
        healthy_first = sorted(NODES, key=lambda node: (node in self.victims, not self.is_on(node)))
        return ",".join(map(url, healthy_first))

    def ocf_ha(self, *words: str) -> subprocess.CompletedProcess[str]:
        return self.attempt("/run/rig/build/bin/ocf-ha", *words, "--etcd", self.endpoints())

    def command(self, *words: str) -> str:
        done = self.ocf_ha(*words)
        if done.returncode != 0:
            raise self.failure(f"ocf-ha {' '.join(words)} gave {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def apply(self, settings: Settings) -> str:
        (self.folder / "cluster.toml").write_text(settings.configuration())
        return self.command("apply", "/run/rig/cluster.toml")

    def status(self) -> Json:
        """Empty while the store does not answer."""
        answer: Json = json.loads(self.ocf_ha("status", "--json").stdout or "{}")
        return answer

    def service(self, name: str = SERVICE) -> Json:
        return next((entry for entry in self.status().get("services", []) if entry["name"] == name), {})

    def master(self) -> str:
        return str(self.until(lambda: self.status().get("master"), "a master"))

    def etcdctl(self, *words: str, node: str = "") -> Any:
        """Its answer, or None."""
        done = self.attempt("etcdctl", "--endpoints", url(node) if node else self.endpoints(),
                            "--command-timeout", "2s", "--write-out", "json", *words)
        return json.loads(done.stdout) if done.returncode == 0 else None

    def leads_etcd(self, node: str) -> bool:
        if not (self.is_on(node) and (answer := self.etcdctl("endpoint", "status", node=node))):
            return False
        return bool(answer[0]["Status"].get("leader") == answer[0]["Status"]["header"]["member_id"])

    def etcd_leader(self) -> str:
        """It is sought among the nodes that no fault has struck."""
        candidates = [node for node in NODES if node not in self.victims]
        return self.until(lambda: next((node for node in candidates if self.leads_etcd(node)), ""),
                          "a leader of etcd")

    def give_etcd_lead(self, node: str) -> None:
        def has_it() -> bool:
            if (leader := self.etcd_leader()) != node and (members := self.etcdctl("member", "list")):
                member = next(member["ID"] for member in members["members"] if member["name"] == node)
                self.attempt("etcdctl", "--endpoints", url(leader), "move-leader", f"{member:x}")
            return leader == node
        self.until(has_it, f"etcd to be led by {node}")

    def stored(self) -> list[Json]:
        def ask() -> Json:
            return self.etcdctl("get", "", "--prefix") or {}
        return list(self.until(ask, "etcd").get("kvs", []))

    def keys(self) -> list[Key]:
        return [Key(base64.b64decode(key["key"]).decode(), key["version"],
                    len(base64.b64decode(key.get("value", "")))) for key in self.stored()]

    def vouchers(self, node: str) -> list[str]:
        """As its session in the store lists them."""
        for key in self.stored():
            if base64.b64decode(key["key"]).endswith(f"session/{node}".encode()):
                _header, record = base64.b64decode(key["value"]).split(b"\n", 1)
                return sorted(json.loads(record).get("vouchers", {}))
        raise self.failure(f"{node} has no session")

    def await_vouchers(self, *members: str) -> None:
        """Waits until each of them lists just the others."""
        self.until(lambda: all(self.vouchers(node) == sorted(set(members) - {node}) for node in members),
                   f"{', '.join(members)} to vouch for each other")

    def writes(self) -> list[observer.Write]:
        return observer.writes_in(self.read("san/volume/export/journal"))

    def last_write(self) -> observer.Write | None:
        with (self.folder / "san/volume/export/journal").open("rb") as journal:
            journal.seek(max(0, journal.seek(0, 2) - 256))
            lines = journal.read().decode().split("\n")[-2:-1]
        return observer.writes_in(lines[0] + "\n")[0] if lines else None

    def runs(self) -> list[observer.Run]:
        return observer.runs_in(self.writes())

    def overlaps(self) -> list[tuple[observer.Run, observer.Run]]:
        return observer.overlaps_in(self.writes())

    def steps(self) -> list[observer.Step]:
        return observer.steps_in(self.read("san/trace"))

    def power_losses(self) -> int:
        """By a fault, a watchdog or a fence agent."""
        return sum(1 for step in self.steps() if step.resource == "board" and step.action != "on")

    def holdings(self, node: str) -> list[str]:
        """The parts of the stack that the node's kernel has."""
        seen = self.attempt("sh", "-c", "cat /proc/mounts; ip address", node=node).stdout.split()
        return [part for part in ("/srv/data", "/srv/export", f"{ADDRESS}/24") if part in seen]

    def failure(self, message: str) -> RigError:
        tails = [f"--- {node}/{name}\n" + "".join(self.read(f"{node}/{name}").splitlines(True)[-count:])
                 for node in self.hosts for name, count in (("board.log", 4), ("ocf-ha.log", 40))]
        status = self.ocf_ha("status")
        return RigError("\n".join([message, *tails, (status.stdout + status.stderr)[:4000]]))

    def tend(self) -> None:
        """Notices a daemon's crash. Powers on a bystander that a busy machine has got reset."""
        for node in NODES:
            if crashes := set(self.exits(node, "ocf-ha")) - {0, KILLED}:
                raise self.failure(f"the daemon of {node} ended with status {crashes.pop()}")
            if node not in self.victims and not self.is_on(node):
                self.revivals += 1
                self.power_on(node)

    def until(self, condition: Callable[[], Answer | None], what: str, pause: float = 0.2) -> Answer:
        deadline = time.monotonic() + PATIENCE
        while not (answer := condition()):
            if time.monotonic() > deadline:
                raise self.failure(f"gave up waiting for {what}")
            self.tend()
            time.sleep(pause)
        return answer

    def await_write(self, *nodes: str) -> observer.Write:
        """Waits for a new line from one of these nodes."""
        since = now()

        def written() -> observer.Write | None:
            last = self.last_write()
            return last if last and last.time > since and last.node in nodes else None
        return self.until(written, f"a write on {' or '.join(nodes)}", pause=0.1)

    @contextlib.contextmanager
    def awaiting_log(self, phrase: str, *nodes: str) -> Iterator[None]:
        """At its end, it waits until each of their daemons has said this since its beginning."""
        def count(node: str) -> int:
            return self.read(f"{node}/ocf-ha.log").count(phrase)
        before = {node: count(node) for node in nodes}
        yield
        self.until(lambda: all(count(node) > before[node] for node in nodes),
                   f"'{phrase}' on {', '.join(nodes)}", pause=0.05)

    @contextlib.contextmanager
    def undisturbed(self) -> Iterator[None]:
        """Within it, one run of the writer must go on, and no node may lose its power."""
        line, losses = self.await_write(*NODES), self.power_losses()
        yield
        if not self.writes_on(line) or self.power_losses() > losses:
            raise self.failure(f"the service or a node was disturbed: {self.runs()[-3:]}")

    def writes_on(self, earlier: observer.Write) -> bool:
        """Whether the run that wrote this line still writes, and no other has begun since."""
        since = now()
        while (last := self.last_write()) and last.time <= since and now() < since + 5:
            time.sleep(0.05)
        return bool(last and last.time > since and self.runs()[-1].began <= earlier.time)

    def let_pass(self, fence_timeouts: float) -> None:
        time.sleep(fence_timeouts * self.settings.fence_timeout)

    def await_ends(self, *nodes: str) -> None:
        self.until(lambda: not any(self.is_running(node, "ocf-ha") for node in nodes), "the daemons to end")

    def await_takeover(self, victim: str, since: float) -> float:
        """Gives the seconds from `since` to the first write on another node."""
        self.await_write(*others(victim))
        return next(run.began for run in self.runs() if run.node != victim and run.ended > since) - since

    def await_heartbeats(self, count: int = 1) -> None:
        """Waits until each node has committed so many more."""
        def written() -> list[int]:
            keys = self.keys()
            return [sum(key.writes for key in keys if key.name.endswith(f"heartbeat/{node}"))
                    for node in NODES]
        before = written()
        self.until(lambda: all(late >= early + count for early, late in zip(before, written())),
                   "heartbeats", pause=self.settings.fence_timeout / 20)

    def settled_node(self) -> str:
        """Where the service runs, if the cluster is whole, and the kernels and the journal agree."""
        since, status = now(), self.status()
        nodes = [(node["state"], node["mode"], node["heard"]) for node in status.get("nodes", [])]
        if nodes != [("online", "active", True)] * len(NODES):
            return ""
        services = {service["name"]: service for service in status["services"]}
        if not all(service["running"] and service["state"] == "started" for service in services.values()):
            return ""
        active = str(services[SERVICE]["node"])
        if any(len(self.holdings(node)) != (3 if node == active else 0) for node in NODES):
            return ""
        last = self.last_write()
        return active if last and last.node == active and last.time > since else ""

    def settle(self) -> str:
        """Waits for a whole cluster, and gives the active node."""
        return self.until(self.settled_node, "the cluster to settle")

    def summary(self) -> str:
        """What the observer has seen."""
        runs = self.runs()
        moves = [f"the writer went from {old.node} to {new.node} in {new.began - old.ended:.2f} s\n"
                 for old, new in zip(runs, runs[1:])]
        return "".join(moves[-3:]) + (f"last write: on {runs[-1].node}, {now() - runs[-1].ended:.1f} s ago; "
                                      f"overlaps: {len(self.overlaps())}")

    def move_to(self, node: str) -> None:
        def is_there() -> bool:
            if self.await_write(*NODES).node == node:
                return True
            self.ocf_ha("relocate", SERVICE, node, "--wait")
            return False
        self.until(is_there, f"the service to move to {node}")

    def repair(self) -> None:
        """Ends every fault."""
        self.power_off(*(host for host in self.hosts if host not in NODES))
        self.heal()
        for node in NODES:
            self.attempt("rm", "-f", "/run/hang", node=node)
            for program in PROGRAMS:
                if not self.signal(node, program, "CONT"):
                    self.start(node, program)
        self.power_on(*self.victims)
        self.victims.clear()


@contextlib.contextmanager
def running(settings: Settings, logs: Path | None = None) -> Iterator[Cluster]:
    """A cluster that has settled."""
    with contextlib.closing(Cluster(settings)) as cluster:
        try:
            cluster.power_on(*NODES)
            cluster.settle()
            yield cluster
        finally:
            if logs:
                cluster.keep_logs(logs)
