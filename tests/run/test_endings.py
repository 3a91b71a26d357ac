"""Time-outs, interrupts, and what agents leave behind."""

import contextlib
import functools
import os
import signal
import subprocess
import time
from pathlib import Path

from run.harness import PATIENCE, SCRIPTED, RunCase, is_alive
from support import OCF_RUN

CHILD = 'pause never & echo $! >"$T/child"'
STUBBORN = "trap '' TERM INT; " + CHILD


class Endings(RunCase):
    def assertAllGone(self):
        self.assertFalse(is_alive(self.line_in("child")))
        self.assertEqual(self.claims(), [])

    def test_a_time_out_kills_the_whole_group(self):
        report = self.script(f"{STUBBORN}; echo so far; wait", "--timeout", "2s")
        self.assertEqual([report[key] for key in ("status", "exit_status", "exit_code", "signal", "stdout")],
                         ["timed-out", 124, None, 9, "so far\n"])
        self.assertGreaterEqual(report["duration_ms"], 2000)
        self.assertAllGone()

    def test_endless_output_that_nobody_reads_does_not_put_off_the_time_out(self):
        with subprocess.Popen([OCF_RUN, "--timeout", "2s", SCRIPTED, "start", f"script={CHILD}; yes"],
                              env=self.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as runner:
            child = self.line_in("child")
            self.until(lambda: not is_alive(child), "the time-out")
            runner.stdout.close()
            self.assertEqual(runner.wait(PATIENCE), 124)

    def test_a_suspended_runner_does_not_time_out_an_agent_that_has_ended(self):
        runner = self.hold("--timeout", "5s", before=CHILD, after="exit 7")
        runner.send_signal(signal.SIGSTOP)
        self.release()
        self.until(lambda: not is_alive(runner.agent), "the agent's end")
        time.sleep(5)
        runner.send_signal(signal.SIGCONT)
        self.assertEnds(runner, 7)
        self.assertTrue(is_alive(self.line_in("child")))

    def test_the_commands_of_a_killed_agent_end_with_it(self):
        runner = self.hold(before=STUBBORN)
        os.kill(runner.agent, signal.SIGKILL)
        self.assertEnds(runner, 137)
        self.assertIn("killed by signal 9 (SIGKILL)", runner.said())
        self.assertAllGone()

    def test_an_interrupt_lets_the_agent_clean_up(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number.name):
                runner = self.hold(before=f"{CHILD}; trap 'echo cleaned up; exit 0' TERM",
                                   prefix=["env", "--default-signal"])
                os.killpg(runner.pid, number)
                self.assertEnds(runner, 128 + number)
                self.assertIn("cleaned up", runner.said())
                self.assertIn("cancelled", runner.said())
                self.assertAllGone()

    def test_further_interrupts_kill_a_stubborn_agent(self):
        runner = self.hold("--json", before=STUBBORN)
        while is_alive(runner.agent):
            runner.send_signal(signal.SIGINT)
            time.sleep(0.02)
        self.assertEnds(runner, 130)
        self.assertAllGone()

    def test_one_interrupt_does_so_in_the_end(self):
        runner = self.hold("--json", "--timeout", "1h", before=STUBBORN)
        runner.send_signal(signal.SIGINT)
        self.assertEnds(runner, 130)
        self.assertIn('"signal": 9', runner.said())
        self.assertAllGone()

    def test_under_nohup_a_hang_up_changes_nothing(self):
        runner = self.hold(prefix=["nohup"])
        runner.send_signal(signal.SIGHUP)
        self.release()
        self.assertEnds(runner, 0)

    def test_a_daemon_outlives_the_action_and_may_go_on_writing(self):
        daemon = '(pause go; head -c 1000000 /dev/zero && echo late >&2 && echo fine >"$T/daemon") &'
        self.assertEqual(self.script(f"{daemon} echo started")["stdout"], "started\n")
        self.release()
        self.assertEqual(self.line_in("daemon"), "fine")

    def helpers(self):
        """The live processes that came from this test's runners, and are no agent's."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                variables = (process / "environ").read_bytes().split(b"\0")
                if (f"OCF_RUN_DIR={self.run_folder}".encode() in variables and
                        b"OCF_RA_VERSION_MAJOR=1" not in variables):
                    found.append(process)
        return found

    def leave_daemons(self, count):
        daemon = '(pause go; head -c 200000 /dev/zero && echo late >&2 && echo fine >>"$T/daemons") &'
        for _ in range(count):
            self.script(daemon, "password=hunter2", action="monitor")

    def assertDaemonsFinish(self, count):
        self.release()
        self.until(lambda: self.line_in("daemons").split() == ["fine"] * count, "the daemons")
        self.until(lambda: not self.helpers(), "the helpers' end")

    def test_the_daemons_of_many_monitors_share_one_helper_which_ends_with_them(self):
        self.leave_daemons(8)
        drain, = self.helpers()
        self.assertEqual((drain / "cmdline").read_bytes().rstrip(b"\0"), b"pipe-drain")
        self.assertDaemonsFinish(8)

    def test_a_helper_that_was_killed_is_replaced(self):
        self.script("pause go &", action="monitor")
        drain, = self.helpers()
        os.kill(int(drain.name), signal.SIGKILL)
        self.until(lambda: not self.helpers(), "the helper's end")
        self.leave_daemons(2)
        self.assertEqual(len(self.helpers()), 1)
        self.assertDaemonsFinish(2)

    def test_a_helper_that_is_short_of_descriptors_makes_room_for_another(self):
        self.ocf_run = functools.partial(self.call, "prlimit", "--nofile=32", OCF_RUN)
        self.leave_daemons(16)
        self.assertIn(len(self.helpers()), range(2, 6))
        self.assertDaemonsFinish(16)

    def test_a_daemon_that_never_stops_writing_does_not_prolong_the_action(self):
        self.assertEqual(self.script('while [ -d "$T" ]; do echo chatter; done & exit 7')["exit_code"], 7)

    def test_an_agent_that_closes_its_output_is_awaited(self):
        self.assertEqual(self.script("exec >&- 2>&-; sleep 0.1; exit 7")["exit_code"], 7)
