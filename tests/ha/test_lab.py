"""What can be checked of the lab without a guest: its judge and its writer."""

import socket
import subprocess
import sys
import unittest

from support import SOURCE, Case

sys.path.insert(0, str(SOURCE))

from lab import judge, status  # noqa: E402


def verdict(acknowledged, journal):
    """Each write is a node's digit, a run's letter and a number. They arrive a second apart."""
    def line(write):
        return f"n{write[0]} {write[1]} {write[2:]}\n"
    heard = [judge.acknowledgement_in(line(write).encode(), time)
             for time, write in enumerate(acknowledged.split())]
    return judge.judge(heard, "".join(map(line, journal.split())))


class Judge(unittest.TestCase):
    def test_verdicts(self):
        for name, acknowledged, journal, faults in [
                ("a takeover", "1a1 1a2 2b1", "1a1 1a2 2b1", []),
                ("a write that was never acknowledged", "1a1 2b1", "1a1 1a2 2b1", []),
                ("a lost tail", "1a1 1a2 1a3 2b1", "1a1 2b1", ["2 acknowledged writes are lost"]),
                ("a hole", "1a1 1a2 1a3", "1a1 1a3", ["1 acknowledged writes are lost"]),
                ("the same number in another run", "1a1 1b1", "1b1", ["1 acknowledged writes are lost"]),
                ("a longer number", "1a1 1a10", "1a10", ["1 acknowledged writes are lost"]),
                ("an empty disk", "1a1", "", ["1 acknowledged writes are lost"]),
                ("a writer that wakes", "1a1 2b1 1a2", "1a1 2b1 1a2", ["two writers ran at once"]),
                ("silence", "", "1a1", ["no write was acknowledged"])]:
            with self.subTest(name):
                self.assertEqual(verdict(acknowledged, journal).faults(), faults)

    def test_the_control_passes_only_by_losing_writes(self):
        self.assertEqual(verdict("1a1 2b1", "2b1").faults(must_lose_writes=True), [])
        self.assertEqual(verdict("1a1 2b1", "1a1 2b1").faults(must_lose_writes=True),
                         ["the control has lost no write"])

    def test_half_a_line_is_no_write(self):
        self.assertEqual(judge.judge([judge.Acknowledgement("n1", "a", 1, 0)], "n1 a 1").lost, 1)

    def test_the_longest_gap(self):
        heard = [judge.Acknowledgement("n1", "a", 1, time) for time in (1, 2, 9.5, 10)]
        self.assertEqual(judge.judge(heard, "").longest_gap_seconds, 7.5)

    def test_a_damaged_acknowledgement_is_an_error(self):
        for datagram in b"n1 a", b"n1 a x", b"n1 a 1 n2", b"\xff a 1":
            with self.subTest(datagram), self.assertRaises(ValueError):
                judge.acknowledgement_in(datagram, 0)

    def test_a_store_that_does_not_answer_meets_no_expectation(self):
        self.assertFalse(status.is_whole({}) or status.is_member({}, "n1") or status.sync_of({}, "n1")
                         or status.runs_on({}, "files", "n1") or status.warns_of({}, ""))


class Writer(Case):
    def test_the_judge_misses_what_is_taken_from_the_real_writer(self):
        journal = self.write("journal", "half a line")
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as client:
            client.bind(("127.0.0.1", 0))
            client.settimeout(120)
            with subprocess.Popen([sys.executable, "-IS", SOURCE / "lab/parts/write.py", journal,
                                   f"127.0.0.1:{client.getsockname()[1]}"]) as writer:
                try:
                    heard = [judge.acknowledgement_in(client.recv(256), time) for time in range(3)]
                finally:
                    writer.kill()
        self.assertEqual(judge.judge(heard, journal.read_text()).faults(), [])
        self.assertEqual(judge.judge(heard, journal.read_text().replace(heard[1].line() + "\n", "")).lost, 1)
