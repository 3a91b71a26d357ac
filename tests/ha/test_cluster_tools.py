"""scripts/rig and bench/failover, as a user calls them."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path

from ha.rigging import room
from support import BUILD, SOURCE, Case


def processes_with(variable):
    def has_it(process):
        try:
            return variable.encode() in (process / "environ").read_bytes()
        except OSError:
            return False
    return [process.name for process in Path("/proc").glob("[0-9]*") if has_it(process)]


@unittest.skipIf(room.obstacle(), room.obstacle())
class Tools(Case):
    def test_the_benchmark(self):
        done = self.call(SOURCE / "bench/failover", "--fence-timeout", "5", "--runs", "1", "--json",
                         timeout=400, OCFKIT_BUILD=str(BUILD))
        self.assertEqual(done.returncode, 0, done.stderr)
        figures = json.loads(done.stdout)
        self.assertEqual(figures["overlaps"], 0)
        self.assertEqual([run["seconds"] for run in figures["runs"]], [figures["takeover_seconds"]])
        self.assertGreater(figures["takeover_seconds"], 0)

    def test_wrong_usage(self):
        for words in ["--fence-timeout", "2"], ["--runs", "0"]:
            done = self.call(SOURCE / "bench/failover", *words, OCFKIT_BUILD=str(BUILD))
            self.assertEqual(done.returncode, 2)
            self.assertIn(words[0], done.stderr.splitlines()[-1])

    def test_the_prompt_obeys_and_a_kill_leaves_nothing_behind(self):
        # The rig passes PATH on to all that it starts.
        mark = f":{self.folder}"
        env = {**self.env, "OCFKIT_BUILD": str(BUILD), "PATH": os.environ["PATH"] + mark}
        with subprocess.Popen([SOURCE / "scripts/rig", "--fence-timeout", "5"], env=env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rig:
            self.addCleanup(rig.kill)
            print("power-off n3", "on n3 true", "on n2 hostname", "pause n9", "ocf-ha explain files",
                  "on n1 echo the end", "", sep="\n", file=rig.stdin, flush=True)
            said = ""
            while "the end" not in said and (line := rig.stdout.readline()):
                said += line
            for phrase in "overlaps: 0", "n3 is off", "rig> n2\n", "The nodes are n1, n2, n3", "writer":
                self.assertIn(phrase, said)
            self.assertGreater(len(processes_with(mark)), 10)
            rig.kill()
        deadline = time.monotonic() + room.PATIENCE
        while processes_with(mark) and time.monotonic() < deadline:
            time.sleep(0.1)
        self.assertEqual(processes_with(mark), [])
