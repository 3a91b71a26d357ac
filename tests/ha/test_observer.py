"""The rig's observer, on journals whose verdict is known."""

import unittest

from ha.rigging import observer


def overlaps(lines):
    """Each line is a node's digit and a run's letter."""
    journal = "".join(f"n{node} {time}.5 {run}\n" for time, (node, run) in enumerate(lines.split()))
    return [(one.node, other.node) for one, other in observer.overlaps_in(observer.writes_in(journal))]


def steps(text):
    lines = [line.split() for line in text.split(",")]
    return observer.steps_in("".join(f"{node} {time} {' '.join(rest)}\n"
                                     for time, (node, *rest) in enumerate(lines)))


class Overlaps(unittest.TestCase):
    def test_verdicts(self):
        for name, lines, expected in [
                ("nothing", "", []),
                ("one writer", "1a 1a 1a", []),
                ("a takeover", "1a 1a 2b 2b", []),
                ("there and back", "1a 2b 1c", []),
                ("one late line", "1a 2b 2b 1a 2b", [("n1", "n2")]),
                ("one line in between", "1a 2b 1a", [("n1", "n2")]),
                ("a long overlap counts once", "1a 2b 1a 2b 1a 2b", [("n1", "n2")]),
                ("two writers on one node", "1a 1b 1a", [("n1", "n1")]),
                ("a writer that wakes much later", "1a 2b 3c 1a", [("n1", "n2"), ("n1", "n3")])]:
            with self.subTest(name):
                self.assertEqual(overlaps(lines), expected)

    def test_the_order_of_lines_counts_and_not_their_times(self):
        self.assertEqual(len(observer.overlaps_in(observer.writes_in("n1 1 a\nn2 9 b\nn1 2 a\n"))), 1)

    def test_a_line_that_is_still_being_written_waits(self):
        self.assertEqual(observer.writes_in("n1 1.5 a\nn2 1"), [("n1", 1.5, "a")])

    def test_a_damaged_line_is_an_error(self):
        for line in "n1 1.5", "n1 soon a", "n1 1.5 n2 1.6 b", "":
            with self.subTest(line), self.assertRaises(ValueError):
                observer.writes_in(f"n1 1 a\n{line}\n")


class Promotions(unittest.TestCase):
    UP = "n1 disk promote -, n1 disk promote 0, n1 fs start -, n1 fs start 0"
    UNMOUNT = "n1 fs stop -, n1 fs stop 0"

    def test_verdicts(self):
        for trace, expected in [
                (f"{self.UP}, {self.UNMOUNT}, n1 disk demote -, n1 disk demote 0, n2 disk promote -", []),
                (f"{self.UP}, n1 board reset 0, n2 disk promote -", []),
                (f"{self.UP}, n2 disk promote -", ["n2 promotes beside n1"]),
                (f"{self.UP}, {self.UNMOUNT}, n1 disk demote -, n2 disk promote -",
                 ["n2 promotes beside n1"]),
                ("n1 disk promote -, n1 disk promote 1, n2 disk promote -", ["n2 promotes beside n1"]),
                (f"{self.UP}, n1 fs stop -, n1 disk demote -", ["n1 begins to demote under the mount"]),
                ("n1 disk promote -, n1 fs start -", ["n1 mounts what is not promoted"])]:
            with self.subTest(trace):
                breaches = observer.breaches_in(steps(trace), "disk", "fs")
                self.assertEqual([breach.partition(": ")[2] for breach in breaches], expected)

    def test_parallel_actions_count_once_and_gaps_not_at_all(self):
        trace = "n1 a stop -, n1 b stop -, n1 a stop 0, n1 b stop 0, n2 a start -, n2 a start 0"
        self.assertEqual(observer.busy_seconds(steps(trace)), 4)
