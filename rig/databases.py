"""A rig that runs a replicated database as its guide says, with a client that writes through the address."""

import contextlib
import dataclasses
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .cluster import Cluster, Json, now
from .room import PARTS, PATH, SOURCE, has_real_root, obstacle
from .settings import ADDRESS, NODES, Settings
from .workloads import PASSWORD, WORKLOADS


class Acknowledged(NamedTuple):
    number: int
    time: float


def obstacle_to(name: str) -> str:
    """Why this workload cannot run here, or nothing."""
    workload = WORKLOADS[name]
    programs = [*workload.database.programs, f"/usr/lib/ocf/resource.d/heartbeat/{workload.agent}"]
    if missing := [each for each in programs if not (shutil.which(each, path=PATH) or Path(each).is_file())]:
        return f"not installed: {', '.join(missing)}"
    if not has_real_root():
        return "a database needs real root, since it changes user"
    return obstacle()


class DatabaseCluster(Cluster):
    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(dataclasses.replace(settings, services="", has_own_files=True))
        self.workload = WORKLOADS[name]
        self.database = self.workload.database
        shutil.copytree(SOURCE / "examples/ha" / name, self.folder / "example")
        shutil.copy(PARTS / "client.py", self.folder)

    def shell(self, script: str, node: str = "") -> str:
        return self.run("bash", "-ec", script, node=node)

    def prepare(self) -> None:
        self.power_on(*NODES)
        for node in NODES:
            self.shell(f"install -D -m 600 /dev/stdin /etc/ocf-ha/database-password <<<{PASSWORD}\n"
                       f"{self.database.install}\n/run/rig/example/prepare", node)
        self.shell(self.workload.after_preparing, "n1")

    def apply_example(self) -> None:
        """Only a fence_timeout that is not the default, or fence agents, change the file."""
        text = self.read("example/cluster.toml")
        if self.settings.fence_timeout != Settings.fence_timeout or self.settings.has_fence_agent:
            text = self.settings.configuration() + text[text.index("\n[service."):]
        (self.folder / "cluster.toml").write_text(text)
        self.master()
        self.command("apply", "/run/rig/cluster.toml")

    def start_client(self) -> None:
        self.shell(self.database.create, self.settle())
        self.run("bash", "-c", 'setsid --fork "$@" </dev/null >/run/rig/acknowledged.log 2>&1', "bash", "env",
                 f"HOST={ADDRESS}", sys.executable, "-IS", "/run/rig/client.py", self.database.client,
                 self.database.write)
        self.await_acknowledged()

    @contextlib.contextmanager
    def serving(self, logs: Path | None) -> Iterator[None]:
        """Within it the cluster has settled, and the client writes."""
        try:
            self.prepare()
            self.apply_example()
            self.start_client()
            yield
        finally:
            if logs:
                self.keep_logs(logs)

    def acknowledged(self) -> list[Acknowledged]:
        lines = self.read("acknowledged.log").split("\n")[:-1]
        return [Acknowledged(int(number), float(time)) for number, time in map(str.split, lines)]

    def await_acknowledged(self, count: int = 20) -> None:
        before = len(self.acknowledged())
        self.until(lambda: len(self.acknowledged()) >= before + count, "acknowledged writes")

    def numbers_on(self, host: str) -> set[int] | None:
        """What a server has, or None if it does not answer."""
        address = f"192.0.2.{host[1:]}" if host in NODES else host
        done = self.attempt("timeout", "10", "env", f"HOST={address}", "bash", "-c", self.database.client,
                            stdin=self.database.read + "\n")
        words = done.stdout.split()
        return set(map(int, words)) if done.returncode == 0 and words and words[0].isdecimal() else None

    def holders(self) -> list[str]:
        return [node for node in NODES if f"{ADDRESS}/24" in self.holdings(node)]

    def settled_node(self) -> str:
        """Where the address is, if `status` has every copy in sync, and nothing to warn of."""
        status = self.status()
        services: dict[str, Json] = {service["name"]: service for service in status.get("services", [])}
        if "db" not in services or status["warnings"] or not services["address"]["running"]:
            return ""
        if [copy["state"] for copy in services["db"].get("sync", [])] != ["in-sync"] * len(NODES):
            return ""
        active = str(services["address"]["node"])
        return active if services["address"]["state"] == "started" and self.holders() == [active] else ""

    def summary(self) -> str:
        last = self.acknowledged()[-1]
        return f"the client's last acknowledged write: number {last.number}, {now() - last.time:.1f} s ago"


@contextlib.contextmanager
def running_database(settings: Settings, name: str, logs: Path | None = None) -> Iterator[DatabaseCluster]:
    with contextlib.closing(DatabaseCluster(settings, name)) as cluster, cluster.serving(logs):
        yield cluster
