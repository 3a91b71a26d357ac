"""Judges a cluster by what was appended to its shared files. It knows nothing of the engine.

Appends are atomic, so the order of the lines is the order of events, and no verdict rests on a clock.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Write(NamedTuple):
    node: str
    time: float
    run: str  # differs for each start of the writer


@dataclass
class Run:
    """One life of the writer, from its first line to its last."""

    node: str
    first_line: int
    last_line: int
    began: float
    ended: float


class Step(NamedTuple):
    """The beginning or the end of an agent's action, or what a node's board did."""

    node: str
    time: float
    resource: str
    action: str
    status: int | None  # None as the action begins


def whole_lines(text: str) -> list[list[str]]:
    return [line.split() for line in text.split("\n")[:-1]]


def writes_in(journal: str) -> list[Write]:
    """Raises ValueError for a damaged line, which could hide an overlap."""
    return [Write(node, float(time), run) for node, time, run in whole_lines(journal)]


def runs_in(writes: Sequence[Write]) -> list[Run]:
    runs: dict[tuple[str, str], Run] = {}
    for line, write in enumerate(writes):
        run = runs.setdefault((write.node, write.run), Run(write.node, line, line, write.time, write.time))
        run.last_line, run.ended = line, write.time
    return list(runs.values())


def overlaps_in(writes: Sequence[Write]) -> list[tuple[Run, Run]]:
    """Each pair of runs of which the earlier wrote again after the later had begun."""
    return [(earlier, later) for earlier, later in itertools.combinations(runs_in(writes), 2)
            if earlier.last_line > later.first_line]


def steps_in(trace: str) -> list[Step]:
    return [Step(node, float(time), resource, action, None if status == "-" else int(status))
            for node, time, resource, action, status in whole_lines(trace)]


def breaches_in(steps: Sequence[Step], replica: str, mount: str) -> list[str]:
    """Where two copies of `replica` may have been promoted, or `mount` was outside a promotion."""
    maybe_promoted: set[str] = set()
    surely_promoted: set[str] = set()
    maybe_mounted: set[str] = set()
    breaches = []
    for node, time, resource, action, status in steps:
        if resource == "board":
            for nodes in maybe_promoted, surely_promoted, maybe_mounted:
                nodes.discard(node)
        elif (resource, action, status) == (replica, "promote", None):
            breaches += [f"{time}: {node} promotes beside {other}" for other in maybe_promoted - {node}]
            maybe_promoted.add(node)
        elif (resource, action, status) == (replica, "promote", 0):
            surely_promoted.add(node)
        elif resource == replica and action in ("demote", "stop") and status is None:
            if node in maybe_mounted:
                breaches.append(f"{time}: {node} begins to {action} under the mount")
            surely_promoted.discard(node)
        elif resource == replica and action in ("demote", "stop") and status == 0:
            maybe_promoted.discard(node)
        elif (resource, action, status) == (mount, "start", None):
            if node not in surely_promoted:
                breaches.append(f"{time}: {node} mounts what is not promoted")
            maybe_mounted.add(node)
        elif (resource, action, status) == (mount, "stop", 0):
            maybe_mounted.discard(node)
    return breaches


def busy_seconds(steps: Sequence[Step]) -> float:
    """For how long at least one agent was at work."""
    at_work, seconds = 0, 0.0
    for step, following in itertools.pairwise(step for step in steps if step.resource != "board"):
        at_work += 1 if step.status is None else -1
        if at_work:
            seconds += following.time - step.time
    return seconds
