"""Plays a scenario, and says whether it has passed."""

import random
import time

from rig.cluster import Json
from rig.room import RigError

from .forming import form_cluster
from .network import NODES
from .scenarios import SCENARIOS
from .setups import FRESH, Lab


def play(lab: Lab, name: str, number: int) -> Json:
    scenario = SCENARIOS[name]
    with lab.running(scenario.setup, f"{name}-{number}") as cluster:
        began = time.monotonic()
        try:
            if scenario.setup == FRESH:
                form_cluster(cluster)
            # The fault falls anywhere between two heartbeats, and between two monitors.
            scenario.play(cluster, cluster.await_writes(*NODES, count=random.randint(5, 40)))
            verdict = cluster.verdict()
            cluster.figures |= verdict._asdict()
            faults = verdict.faults(scenario.must_lose_writes)
        except RigError as error:
            faults = [str(error)]
        faults = cluster.disappointments + faults
        return {"scenario": name, "run": number, "passed": not faults, **cluster.figures,
                "seconds": round(time.monotonic() - began), "faults": faults}
