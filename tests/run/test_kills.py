"""Competing callers, whose runners are killed at random moments."""

import collections
import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from run.harness import PATIENCE, RunCase
from support import OCF_RUN

SEED = int(os.environ.get("OCFKIT_SEED", "1"))
CALLERS = 6
CALLS = 40
KEYS = ["a", "b", "c"]

PROFILE = '<parameter name="key" list="comma"/><identity kind="thing" of="key" scope="node"/>'

# mkdir fails if another agent is inside. The `echo` would end an orphan whose output had lost its reader.
WORK = """script=IFS=,
for key in $OCF_RESKEY_key; do mkdir "$T/in-$key" || echo "$key" >>"$T/overlaps"; done
sleep 0.02
echo working
for key in $OCF_RESKEY_key; do rmdir "$T/in-$key"; done
IFS=' ' read -r _ _ _ parent _ </proc/$$/stat
if [ "$parent" = "$PPID" ]; then echo attended; else echo orphaned; fi >>"$T/ends"
"""


class RandomKills(RunCase):
    def compete(self, run_folder_of, calls):
        agent = self.agent("worker", profile=PROFILE)

        def caller(number):
            dice = random.Random(f"{SEED} {number}")
            env = {**self.env, "OCF_RUN_DIR": str(run_folder_of(number))}
            statuses = []
            usual = 0
            for _ in range(calls):
                keys = ",".join(dice.sample(KEYS, dice.randint(1, 2)))
                doomed, moment = dice.random() < 0.5, dice.triangular(0, 1, 0.8)  # the agent runs last
                began = time.monotonic()
                # Unforced, a start of "a,b" is refused while "a,c" lives.
                words = [OCF_RUN, "--wait", "50s", "--force", agent, "start", f"key={keys}", WORK]
                runner = subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL,
                                          stderr=subprocess.DEVNULL)
                if doomed:  # at any point of a call's usual length, however fast this machine is
                    time.sleep(usual * moment)
                    runner.kill()
                statuses.append(runner.wait(PATIENCE))
                usual = usual if doomed else time.monotonic() - began
            return statuses

        with ThreadPoolExecutor(CALLERS) as pool:
            statuses = collections.Counter(sum(pool.map(caller, range(CALLERS)), []))
        for folder in set(map(run_folder_of, range(CALLERS))):
            last = self.ocf_run("--wait", "30s", agent, "stop", "key=" + ",".join(KEYS),
                                OCF_RUN_DIR=str(folder))
            self.assertExits(last, 0)
        return statuses

    def test_no_overlap_and_no_stuck_lock(self):
        statuses = self.compete(lambda _: self.run_folder, CALLS)
        ends = collections.Counter(self.line_in("ends").split())
        print(f"seed {SEED}: exit statuses {dict(statuses)}, agents {dict(ends)}")
        self.assertFalse((self.folder / "overlaps").exists())
        self.assertEqual(set(statuses), {0, -9})
        self.assertGreater(ends["orphaned"], 0, "no kill fell while an agent ran")
        self.assertGreaterEqual(ends["attended"], statuses[0])
        self.assertEqual(list(self.folder.glob("in-*")), [], "an agent died half-way")
        self.assertEqual(self.claims(), [])

    def test_callers_that_share_no_lock_folder_do_overlap(self):
        self.compete(lambda number: self.folder / f"run-{number}", CALLS // 2)
        self.assertTrue((self.folder / "overlaps").exists())
