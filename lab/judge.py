"""Judges a run by the writes that were acknowledged. It knows nothing of the engine."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from rig import observer


class Acknowledgement(NamedTuple):
    """A writer's word that a line is on its disk."""

    node: str
    run: str  # differs for each start of the writer
    number: int
    time: float  # of its arrival, by the host's clock

    def line(self) -> str:
        return f"{self.node} {self.run} {self.number}"


class Verdict(NamedTuple):
    acknowledged: int
    lost: int
    overlaps: int
    longest_gap_seconds: float

    def faults(self, must_lose_writes: bool = False) -> list[str]:
        found = {"no write was acknowledged": not self.acknowledged,
                 f"{self.lost} acknowledged writes are lost": self.lost and not must_lose_writes,
                 "the control has lost no write": must_lose_writes and not self.lost,
                 "two writers ran at once": self.overlaps}
        return [fault for fault, is_found in found.items() if is_found]


def acknowledgement_in(datagram: bytes, time: float) -> Acknowledgement:
    """Raises ValueError for a damaged one, which could hide a loss."""
    node, run, number = datagram.decode().split()
    return Acknowledgement(node, run, int(number), time)


def judge(acknowledgements: Sequence[Acknowledgement], journal: str) -> Verdict:
    """The journal must have been read from the surviving disk, after the last of these had arrived."""
    kept = set(journal.split("\n")[:-1])
    writes = [observer.Write(each.node, each.time, each.run) for each in acknowledgements]
    gaps = [later.time - earlier.time for earlier, later in itertools.pairwise(writes)]
    return Verdict(acknowledged=len(acknowledgements),
                   lost=sum(each.line() not in kept for each in acknowledgements),
                   overlaps=len(observer.overlaps_in(writes)),
                   longest_gap_seconds=round(max(gaps, default=0), 1))
