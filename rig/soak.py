"""Random faults, one after the other. After each, the cluster must be whole again with no command given."""

import random
import statistics
import sys
import time
from collections import Counter

from .cluster import Cluster, Json, now
from .faults import FAULTS, inject
from .settings import NODES


class Soak:
    def __init__(self, cluster: Cluster, seed: int, kinds: list[str]) -> None:
        self.cluster = cluster
        self.seed = seed
        self.kinds = kinds or list(FAULTS)
        self.random = random.Random(seed)
        self.injected: Counter[str] = Counter()
        self.takeovers: list[float] = []
        self.recoveries: list[float] = []
        self.outages: list[bool] = []  # for each that came alone, whether the service ran on

    def strike(self, name: str, node: str) -> None:
        self.injected[name] += 1
        print(time.strftime("%T"), f"fault {self.injected.total()}:", name, node, file=sys.stderr)
        inject(self.cluster, name, node)

    def linger(self, timeouts: float) -> None:
        time.sleep(self.random.uniform(0, timeouts * self.cluster.settings.fence_timeout))

    def play_round(self, may_double: bool) -> None:
        """A fault lasts until the takeover, or ends at a random moment, or is joined by a second one."""
        active = self.cluster.settle()
        name = self.random.choice(self.kinds)
        node = self.random.choice([active, active, self.cluster.master(), self.cluster.etcd_leader(),
                                   self.random.choice(NODES)])
        course = self.random.choice(["takeover", "takeover", "brief", "brief", "double"])
        line = self.cluster.await_write(*NODES)
        began = now()
        is_lone_outage = False
        self.strike(name, node)
        if course == "takeover" and FAULTS[name].evicts and node == active:
            self.takeovers.append(self.cluster.await_takeover(node, began))
        elif course == "double" and may_double:
            self.linger(1)
            self.strike(self.random.choice(self.kinds), self.random.choice(NODES))
            self.linger(1)
        elif FAULTS[name].is_outage:
            is_lone_outage = True
            self.cluster.let_pass(self.random.uniform(0.5, 3))
        else:
            self.linger(1.5)
        repaired = now()
        self.cluster.repair()
        self.cluster.settle()
        self.recoveries.append(now() - repaired)
        if is_lone_outage:
            self.outages.append(self.cluster.writes_on(line))
            if not self.outages[-1]:
                print(time.strftime("%T"), "the outage has stopped the service", file=sys.stderr)

    def run(self, faults: int) -> Json:
        """Ends at the first overlap."""
        began = now()
        while (left := faults - self.injected.total()) > 0 and not self.cluster.overlaps():
            self.play_round(may_double=left > 1)
        return {"seed": self.seed,
                "faults": self.injected.total(),
                "kinds": dict(sorted(self.injected.items())),
                "overlaps": len(self.cluster.overlaps()),
                "writer_starts": len(self.cluster.runs()),
                "awaited_takeovers": len(self.takeovers),
                "takeover_seconds": spread(self.takeovers),
                "recovery_seconds": spread(self.recoveries),
                "lone_outages": len(self.outages),
                "lone_outages_outlived": sum(self.outages),
                "power_losses": self.cluster.power_losses(),
                "watchdog_resets": self.cluster.resets(),
                "unplanned_resets": self.cluster.revivals,
                "minutes": round((now() - began) / 60, 1)}


def spread(values: list[float]) -> Json:
    return {"median": round(statistics.median(values), 2), "most": round(max(values), 2)} if values else {}
