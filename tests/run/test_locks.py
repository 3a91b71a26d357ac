"""Which actions exclude each other, and that the lock lasts exactly as long as the agent."""

import fcntl
import os
import re
import signal
import stat
import time
from pathlib import Path

from run.harness import SCRIPTED, RunCase, is_alive

BUSY = 75
PLACE = '<parameter name="a" type="path"/><identity kind="place" of="a" scope="node"/>'


def parameters(*names, attribute=""):
    return "".join(f'<parameter name="{name}" {attribute}><content type="string"/></parameter>'
                   for name in names)


class Keys(RunCase):
    def profiled(self, name, profile):
        return self.agent(name, parameters("a", "b", "script"), profile)

    def check(self, agent, held, busy, free, holder=None):
        runner = self.hold(*held.split(), agent=holder or agent)
        for status, cases in [(BUSY, busy), (0, free)]:
            for words in cases:
                with self.subTest(words):
                    self.assertExits(self.ocf_run("--no-wait", agent, "monitor", *words.split()), status)
        self.release()
        self.assertEnds(runner, 0)
        (self.folder / "go").unlink()
        self.assertExits(self.ocf_run("--no-wait", agent, "monitor", *busy[0].split()), 0)

    def test_unique_parameters_whatever_the_name(self):
        self.check(SCRIPTED, "key=1 --name one", ["key=1", "colour=blue key=1 --name two"], ["key=2"])

    def test_each_unique_group_is_a_key(self):
        agent = self.agent("groups", parameters("a", "b", attribute='unique-group="pair"') +
                           parameters("c", attribute='unique-group="single"'))
        self.check(agent, "a=1 b=1 c=1", ["a=1 b=1 c=2", "a=2 b=2 c=1"], ["a=1 b=2 c=2"])

    def test_without_hints_all_parameters_count_with_their_defaults(self):
        agent = self.agent("plain", parameters("a") +
                           '<parameter name="b"><content default="x"/></parameter>')
        same = 'script=[ "$1" = monitor ] || { echo >"$T/in"; pause go; }'
        self.spawn(agent, "start", "a=1", same)
        self.line_in("in")
        self.assertExits(self.ocf_run("--no-wait", agent, "monitor", same, "b=x", "a=1"), BUSY)
        self.assertExits(self.ocf_run("--no-wait", agent, "monitor", same, "b=y", "a=1"), 0)

    def test_spellings_of_a_path(self):
        agent = self.profiled("path", PLACE)
        top = self.folder
        (top / "real/deep").mkdir(parents=True)
        for link, target in [("alias", "real"), ("down", "real/deep"), ("dangling", "real/x"),
                             ("loop", "loop")]:
            (top / link).symlink_to(target)
        same = ["real/x", "real//x/", "./real/deep/../x", "alias/x", "down/../x", "dangling"]
        self.check(agent, f"a={top}/real/x", [f"a={top}/{path}" for path in same],
                   [f"a={top}/{path}" for path in ["real", "real/xy", "real/x/y", "loop/x"]])

    def test_spellings_of_an_address_across_agent_types(self):
        one, two = (self.profiled(name, f'<parameter name="{value}" type="address"/>'
                                        f'<identity kind="address" of="{value}" scope="node"/>')
                    for name, value in [("one", "a"), ("two", "b")])
        self.check(two, "a=2001:db8::1", ["b=2001:DB8:0:0::0001"], ["b=2001:db8::2"], holder=one)

    def test_subtrees_and_shared_keys(self):
        agent = self.profiled("tree", """<parameter name="a" type="path"/><parameter name="b" type="path"/>
            <identity kind="place" of="a" scope="node"/><excludes kind="tree" of="a" subtree="true"/>
            <excludes kind="tree" of="b" subtree="true" shared="true"/>""")
        self.check(agent, "a=/no/data b=/no/source",
                   ["a=/no/data/below", "a=/no", "a=/", "a=/no/source/x", "a=/other b=/no/data/x"],
                   ["a=/no/database", "a=/other b=/no/source"])

    def test_a_site_overlay_changes_the_identity(self):
        self.write("site/scripted.xml", f"""<stackable version="1" agents="{SCRIPTED}">
            <parameter name="colour"/><identity kind="colour" of="colour" scope="node"/></stackable>""")
        self.check(SCRIPTED, "--profiles site key=1", ["--profiles site key=2"],
                   ["--profiles site key=1 colour=blue"])

    def test_a_value_cannot_forge_a_line_of_a_claim(self):
        value = "key=x\nagent 2 0\nending"
        self.hold(value, "--name", "x\nending")
        self.assertNotIn("\nending", self.claims()[0].read_text())
        self.assertExits(self.ocf_run("--no-wait", SCRIPTED, "stop", value), BUSY)

    def test_a_link_made_during_the_wait_is_followed(self):
        agent = self.profiled("path", PLACE)
        maker = self.hold(f"a={self.folder}/alias", agent=agent, after='ln -s real "$T/alias"')
        self.hold(f"a={self.folder}/real", agent=agent, gate="real-go")
        waiter = self.waiter(agent, "stop", f"a={self.folder}/alias")
        self.release()
        self.assertEnds(maker, 0)
        self.until(lambda: f"place {self.folder.resolve()}/real" in waiter.said(), "the second wait")
        self.release("real-go")
        self.assertEnds(waiter, 0)


class Waiting(RunCase):
    def test_the_waiter_names_the_holder_and_then_runs(self):
        holder = self.hold("key=1", "--name", "first", after='echo >"$T/done"')
        waiter = self.waiter(SCRIPTED, "stop", "key=1", 'script=[ -e "$T/done" ]')
        self.assertRegex(waiter.said(), rf"key=1 has been held for [\d.]+m?s by pid {holder.pid}: "
                                        rf"start of first \({SCRIPTED}\)")
        self.release()
        self.assertEnds(waiter, 0)

    def test_waiters_are_served_in_order(self):
        self.hold("key=1")
        waiters = [self.waiter(SCRIPTED, "stop", "key=1", f'script=echo {number} >>"$T/order"')
                   for number in range(5)]
        self.release()
        for waiter in waiters:
            self.assertEnds(waiter, 0)
        self.assertEqual(self.line_in("order").split(), list("01234"))
        self.assertEqual(self.claims(), [])

    def test_giving_up(self):
        self.hold("key=1")
        for words, least in [(["--no-wait"], 0), (["--wait", "200ms", "--timeout", "1ms"], 200)]:
            report = self.script("echo ran", "key=1", *words)
            self.assertEqual((report["status"], report["exit_status"], report["stdout"]), ("busy", BUSY, ""))
            self.assertIn("start of scripted-", report["message"])
            self.assertGreaterEqual(report["waited_ms"], least)
        self.assertEqual(len(self.claims()), 1)

    def test_what_runs_no_action_takes_no_lock(self):
        self.hold("key=1")
        for words in [(SCRIPTED, "meta-data", "key=1"), ("--dry-run", SCRIPTED, "stop", "key=1"),
                      ("describe", SCRIPTED)]:
            self.assertExits(self.ocf_run("--no-wait", *words), 0)

    def test_a_waiter_that_leaves_lets_nobody_past_the_holder(self):
        holder = self.hold("key=1", after='echo >"$T/done"')
        interrupted, killed, last = (self.waiter(SCRIPTED, "stop", "key=1", 'script=[ -e "$T/done" ]')
                                     for _ in range(3))
        interrupted.send_signal(signal.SIGINT)
        self.assertEnds(interrupted, 130)
        self.kill(killed)
        self.assertExits(self.ocf_run("--wait", "100ms", SCRIPTED, "stop", "key=1"), BUSY)
        self.release()
        self.assertEnds(holder, 0)
        self.assertEnds(last, 0)


def wake_ups(pid):
    """How often the threads of a process have gone to sleep, or None unless all of them sleep."""
    try:
        texts = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status")]
    except (FileNotFoundError, ProcessLookupError):
        return None
    if all("State:\tS" in text for text in texts):
        return sum(int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", text, re.M)[1]) for text in texts)
    return None


class CostOfWaiting(RunCase):
    def settled(self, waiter):
        """Its count of wake-ups, once that has stopped growing. One that polls never gets there."""
        def is_steady():
            before = wake_ups(waiter.pid)
            time.sleep(0.25)
            return before == wake_ups(waiter.pid) and before

        return self.until(is_steady, "a waiter that sleeps")

    def test_the_last_of_a_queue_sleeps_through_the_turns_before_it(self):
        self.hold("key=1")
        earlier = [self.waiter(SCRIPTED, "stop", "key=1") for _ in range(12)]
        before_last = self.waiter(SCRIPTED, "stop", "key=1", 'script=echo >"$T/in"; pause again')
        last = self.waiter(SCRIPTED, "stop", "key=1")
        count = self.settled(last)
        self.release()
        self.line_in("in")
        self.assertEqual(wake_ups(last.pid), count)
        self.release("again")
        for waiter in [*earlier, before_last, last]:
            self.assertEnds(waiter, 0)
            self.assertEqual(waiter.said().count("waiting"), 1)

    def test_a_waiter_sleeps_while_the_agent_of_a_killed_runner_runs_on(self):
        self.kill(self.hold("key=1"))
        waiter = self.waiter(SCRIPTED, "stop", "key=1")
        self.settled(waiter)
        self.release()
        self.assertEnds(waiter, 0)

    def test_a_caller_sleeps_while_another_holds_the_queue_and_can_be_interrupted(self):
        self.assertExits(self.ocf_run(SCRIPTED, "stop", "key=1"), 0)
        queue = os.open(self.run_folder / "claims", os.O_RDONLY)
        self.addCleanup(os.close, queue)
        fcntl.flock(queue, fcntl.LOCK_EX)
        interrupted, patient = (self.spawn(SCRIPTED, "stop", "key=1") for _ in range(2))
        self.settled(interrupted)
        self.settled(patient)
        interrupted.send_signal(signal.SIGINT)
        self.assertEnds(interrupted, 130)
        fcntl.flock(queue, fcntl.LOCK_UN)
        self.assertEnds(patient, 0)


class Lifetime(RunCase):
    def orphan(self, runner):
        """The runner's standby shares its descriptors, and closes the claim a moment after its death."""
        self.kill(runner)
        claim, = self.claims()
        with claim.open() as file:
            fcntl.lockf(file, fcntl.LOCK_SH)

    def test_the_lock_holds_while_the_agent_of_a_killed_runner_runs_on(self):
        runner = self.hold("key=1", after='echo still heard && echo >"$T/done"')
        self.orphan(runner)
        self.assertExits(self.ocf_run("--no-wait", SCRIPTED, "stop", "key=1"), BUSY,
                         f"runner is gone, but its agent (process group {runner.agent}) runs on")
        waiter = self.waiter(SCRIPTED, "stop", "key=1", 'script=[ -e "$T/done" ]')
        self.release()
        self.assertEnds(waiter, 0)
        self.assertEqual(self.claims(), [])

    def test_an_agent_whose_runners_group_is_killed_in_its_first_moment_can_finish(self):
        for number in range(10):
            script = f'kill -KILL -$PPID; head -c 200000 /dev/zero && echo late >&2 && echo >"$T/{number}"'
            self.assertEnds(self.spawn(SCRIPTED, "start", "key=1", f"script={script}"), -signal.SIGKILL)
            self.assertExits(self.ocf_run(SCRIPTED, "stop", "key=1", f'script=[ -e "$T/{number}" ]'), 0)

    def test_the_next_caller_ends_an_overdue_orphan(self):
        runner = self.hold("key=1", "--timeout", "2s", before='pause never & echo $! >"$T/child"')
        self.kill(runner)
        self.assertExits(self.ocf_run(SCRIPTED, "stop", "key=1"), 0)
        self.assertFalse(is_alive(runner.agent) or is_alive(self.line_in("child")))

    def test_a_daemon_does_not_hold_the_lock(self):
        for gate in ("runner-lives", "runner-dies"):
            runner = self.hold("key=1", gate=gate, before='pause never & echo $! >"$T/daemon"')
            if gate == "runner-dies":
                self.kill(runner)
            self.release(gate)
            runner.wait()
            self.assertExits(self.ocf_run("--wait", "30s", SCRIPTED, "stop", "key=1"), 0)
            self.assertTrue(is_alive(self.line_in("daemon")))

    def test_an_agent_cannot_drop_the_lock_by_reusing_descriptors(self):
        self.kill(self.hold("key=1", before="exec 3>&1 4>&1 5>&1 6>&1 7>&1 8>&1 9>&1 >&- 2>&-"))
        self.assertExits(self.ocf_run("--no-wait", SCRIPTED, "stop", "key=1"), BUSY)

    def test_stale_claims_hold_nothing(self):
        runner = self.hold("key=1")
        self.orphan(runner)
        claim, = self.claims()
        live = claim.read_text()
        for why, text in [("another boot", live.replace("boot ", "boot 0")), ("cut short", live[:9]),
                          ("a pid used again", live[:live.index("\nagent ")] + f"\nagent {runner.agent} 1\n"),
                          ("empty", "")]:
            with self.subTest(why):
                claim.write_text(text)
                self.assertExits(self.ocf_run("--no-wait", SCRIPTED, "stop", "key=1"), 0)
                self.assertEqual(self.claims(), [])
                self.assertTrue(is_alive(runner.agent))

    def test_a_claim_in_a_later_format_locks_everything(self):
        self.hold("key=1")
        claim, = self.claims()
        claim.write_text(claim.read_text().replace("ocfkit-claim 1", "ocfkit-claim 2"))
        self.assertExits(self.ocf_run("--no-wait", SCRIPTED, "stop", "key=2"), BUSY, "later format")


class Folders(RunCase):
    def start_in(self, run_folder):
        return self.ocf_run(SCRIPTED, "start", "script=echo ran", OCF_RUN_DIR=str(run_folder))

    def test_a_new_run_folder_is_private(self):
        self.assertExits(self.start_in("new/run/"), 0)
        self.assertEqual(stat.S_IMODE((self.folder / "new/run").stat().st_mode), 0o700)

    def test_a_run_folder_that_others_could_change_is_refused(self):
        for name, mode in [("world", 0o777), ("group", 0o770), ("sticky", 0o1777), ("own/claims", 0o777)]:
            (self.folder / name).mkdir(0o700, parents=True)
            (self.folder / name).chmod(mode)
        (self.folder / "own").chmod(0o700)
        (self.folder / "world/run").mkdir(0o700)
        (self.folder / "link").symlink_to("world/run")
        for name in ["world", "group", "sticky", "own", "world/run", "link"]:
            with self.subTest(name):
                done = self.start_in(name)
                self.assertExits(done, 64, "writable by other users", "OCF_RUN_DIR")
                self.assertEqual(done.stdout, "")
        self.assertExits(self.start_in("sticky/run"), 0)

    def test_a_run_folder_of_another_user_is_refused(self):
        theirs = "/usr"
        if os.geteuid() == 0:
            theirs = self.folder / "theirs"
            theirs.mkdir(0o700)
            os.chown(theirs, 12345, 12345)
        self.assertExits(self.start_in(theirs), 64, "belongs to another user")

    def test_names_cannot_leave_the_agent_folder(self):
        for place in ["ocf/outside", "ocf/resource.d/outside", "ocf/resource.d/test/.hidden"]:
            self.write(place, f"#!/bin/sh\n: >{self.folder}/ran\n", 0o755)
        for name in ["ocf:..:outside", "ocf:.:outside", "ocf::outside", "ocf:test:../outside",
                     "ocf:test/..:outside", "ocf:test:.hidden", f"{self.folder}/ocf/outside"]:
            with self.subTest(name):
                self.assertExits(self.ocf_run(name, "start"), 64, "is not an agent name")
                self.assertExits(self.ocf_run("describe", name), 64, "is not an agent name")
        self.assertFalse((self.folder / "ran").exists())
        self.assertExits(self.ocf_run("--name", "../x", SCRIPTED, "start"), 64, "slash")
