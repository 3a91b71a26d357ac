"""What a replicated database must survive. Verdicts rest on the client's record and the servers' data."""

import sys
import time

from .cluster import Json, now, others
from .databases import DatabaseCluster
from .faults import inject
from .settings import ADDRESS, NODES


class Drill:
    def __init__(self, cluster: DatabaseCluster) -> None:
        self.cluster = cluster
        self.excused: set[int] = set()  # lost with a primary, before they were replicated

    def tell(self, step: str) -> None:
        print(time.strftime("%T"), step, file=sys.stderr, flush=True)

    def numbers_on(self, host: str) -> set[int]:
        return self.cluster.until(lambda: self.cluster.numbers_on(host), f"the data on {host}")

    def missing(self) -> set[int]:
        expected = {write.number for write in self.cluster.acknowledged()} - self.excused
        return expected - self.numbers_on(ADDRESS)

    def longest_pause(self, since: float) -> float:
        times = [since, *(write.time for write in self.cluster.acknowledged() if write.time > since)]
        return round(max(late - early for early, late in zip(times, times[1:])), 2)

    def cut_power(self, primary: str) -> Json:
        self.tell(f"cutting the power of {primary}")
        replicated = set.intersection(*(self.numbers_on(node) for node in others(primary)))
        began = now()
        inject(self.cluster, "power-off", primary)
        last = self.cluster.acknowledged()[-1].number + 1  # its answer may have been under way
        self.cluster.await_acknowledged()
        lost = self.missing()
        if not self.cluster.workload.is_synchronous:
            self.excused |= {number for number in lost if max(replicated) < number <= last}
        if wrongly := lost - self.excused:
            raise self.cluster.failure(f"the power cut has lost the acknowledged writes {sorted(wrongly)}")
        return {"seconds": self.longest_pause(began), "lost": len(lost)}

    def call_for_operator(self, node: str) -> str:
        """What `status` says, if it has given the node's copy up."""
        service = self.cluster.service("db")
        why = str(service.get("why"))
        is_given_up = {"node": node, "role": "failed"} in service.get("copies", [])
        return why if is_given_up and f"on {node}:" in why else ""

    def rejoin(self, node: str) -> Json:
        """Waits for a copy to follow the primary, and rebuilds it if `status` asks for that."""
        cluster = self.cluster
        cluster.until(lambda: self.call_for_operator(node) or cluster.settled_node(), f"{node} to rejoin", 1)
        if why := self.call_for_operator(node):
            self.tell(f"rebuilding {node}, since {why}")
            cluster.until(cluster.holders, "the address")
            cluster.run("/run/rig/example/rebuild", ADDRESS, node=node)
            cluster.command("cleanup", "db", node)
        cluster.settle()
        cluster.await_acknowledged()
        expected = {write.number for write in cluster.acknowledged()} - self.excused
        for each in NODES:
            cluster.until(lambda: expected <= self.numbers_on(each), f"all writes to be on {each}")
        return {"left_to_operator": why or None}

    def switch_over(self, primary: str) -> Json:
        cluster, workload = self.cluster, self.cluster.workload

        def accepted_target() -> str:
            for node in others(primary):
                if workload.before_switch_over:
                    cluster.command(*workload.before_switch_over.format(node).split())
                if cluster.ocf_ha("relocate", workload.moved_service, node).returncode == 0:
                    return node
            return ""
        began = now()
        target = cluster.until(accepted_target, "a copy that can take over", 1)
        self.tell(f"switching over to {target}")
        cluster.until(lambda: cluster.holders() == [target], f"the address on {target}")
        cluster.await_acknowledged()
        if lost := self.missing():
            raise cluster.failure(f"the switch-over has lost the acknowledged writes {sorted(lost)}")
        return {"seconds": self.longest_pause(began), "lost": len(lost), **self.rejoin(primary)}

    def cut_standby(self, standby: str) -> Json:
        self.tell(f"cutting the power of the standby {standby}")
        began = now()
        inject(self.cluster, "power-off", standby)
        self.cluster.until(lambda: not self.cluster.settled_node(), f"{standby} to be missed", 1)
        self.cluster.await_acknowledged()
        self.cluster.repair()
        return {"seconds": self.longest_pause(began), **self.rejoin(standby)}

    def run(self) -> Json:
        """Raises RigError if a write is lost that should not be, or the cluster does not recover."""
        first = self.cluster.settle()
        results = {"power_cut": self.cut_power(first)}
        self.tell(f"powering {first} on")
        self.cluster.repair()
        results["return"] = self.rejoin(first)
        results["switch_over"] = self.switch_over(self.cluster.settle())
        results["standby_power_cut"] = self.cut_standby(others(self.cluster.settle())[0])
        return {**results, "acknowledged": len(self.cluster.acknowledged()),
                "unplanned_resets": self.cluster.revivals}
