"""ocf-run test on agents that run a daemon. Each has a PID namespace, as some kill by stale numbers."""

import re
from concurrent.futures import ThreadPoolExecutor

from run.daemon_agent import AGENT, BUGS, CORRECT, DAEMON, IF_STARTED, KILL, LAUNCH, UNTIL_GONE, UNTIL_READY
from run.test_agent_tester import findings
from run.test_stock_races import UNSHARE, Namespaces
from support import OCF_RUN, needs

TEST = '"$OCF_RUN" test ./agent folder="$PWD" --rounds 0 '
# The runner's own helper ends by itself, once nothing holds the agent's output.
LEFT = """
echo "exit $?"
ps -eo stat=,comm= | grep -Ev "^Z| (sh|ps|grep|sed|pipe-drain)$" | sed "s/^[^ ]* */left /"
"""
DAEMON_CHECKS = set("stays-started start-waits single-daemon stop-waits no-survivors environment "
                    "crash-monitor monitor-passive crash-stop crash-start reused-pid-monitor "
                    "reused-pid-stop shell-errors".split())


@needs("unshare", "ip", "ps", "setsid")
class DaemonCase(Namespaces):
    def examine(self, name, edits=(), script=TEST + "--settle 1s"):
        """Gives the report, the exit status, and the processes that are left."""
        texts = {"agent": AGENT, "served": DAEMON, "bin/served-check": "#!/bin/sh\n"}
        for old, new in zip(edits[::2], edits[1::2]):
            self.assertEqual(sum(text.count(old) for text in texts.values()), 1, old)
            texts = {file: text.replace(old, new) for file, text in texts.items()}
        for file, text in texts.items():
            self.write(f"{name}/{file}", text, 0o755)
        home = self.folder / str(name)
        done = self.call(*UNSHARE, "sh", "-c", f'cd "$HOME"; ip link set lo up\n{script}{LEFT}', timeout=300,
                         OCF_RUN=OCF_RUN, OCF_RUN_DIR=str(home / "run"), HOME=str(home), USER="author",
                         SITE="north", PATH=f"{home}/bin:{self.env['PATH']}")
        return done.stdout + done.stderr

    def assertEnded(self, report, status, left=()):
        self.assertRegex(report, f"(?m)^exit {status}$")
        self.assertEqual(re.findall(r"(?m)^left (.*)", report), list(left), report)


class Planted(DaemonCase):
    def test_correct_agents_pass(self):
        with ThreadPoolExecutor(5) as pool:
            reports = list(pool.map(lambda form: self.examine(form[0].replace(" ", "-"), form[1:]), CORRECT))
        for (name, *_), report in zip(CORRECT, reports):
            with self.subTest(name):
                self.assertEqual(findings(report), "", report)
                self.assertEnded(report, 0)
                unmade = DAEMON_CHECKS - set(re.findall(r"(?m)^pass  (\S+)$", report))
                self.assertEqual(unmade, set() if "listens" in name else {"start-waits"}, report)

    def test_each_bug_is_found_by_its_check_and_nothing_is_left(self):
        def examine(number):
            expected, _, *edits = BUGS[number]
            is_slow = re.search("waits|started", expected)
            return self.examine(number, edits, TEST + ("--settle 6s" if is_slow else "--settle 1s"))

        self.assertLessEqual(DAEMON_CHECKS, {word.strip(",") for bug in BUGS for word in bug[0].split()})
        with ThreadPoolExecutor(8) as pool:
            reports = list(pool.map(examine, range(len(BUGS))))
        for number, ((expected, phrase, *_), report) in enumerate(zip(BUGS, reports)):
            with self.subTest(expected, number=number):
                self.assertEqual(findings(report), expected, report)
                self.assertIn(phrase, report)
                self.assertEnded(report, int("FAIL" in expected))


class Care(DaemonCase):
    def test_a_namesake_is_spared_though_it_is_a_child_of_the_tester(self):
        # The second becomes an orphan while the test runs.
        others = ('mkdir a b; ./served a & (./served b & until [ -e ready ]; do sleep 0.01; done) & exec ')
        report = self.examine("one", (KILL, ":", UNTIL_GONE, ""), f"sh -c '{others}{TEST} --settle 1s'")
        self.assertEqual(findings(report), "FAIL no-survivors", report)
        self.assertEqual(sorted(re.findall(r"(?m)^left (.*)", report)), ["served", "served", "tail", "tail"])

    def test_a_helper_that_ends_is_no_daemon(self):
        edits = (IF_STARTED, "", LAUNCH, 'sleep 0.3 & : >"$D/ready"', '    rm -f "$P"\n',
                 'rm -f "$D/ready"\n', "alive || return 7", '[ -e "$D/ready" ] || return 7')
        report = self.examine("one", edits, TEST + "--settle 60s")
        self.assertEqual(findings(report), "", report)
        self.assertRegex(report, "skip  crash-monitor: (no process that start leaves lasts|start leaves no)")

    def test_without_a_pid_file_its_checks_are_skipped(self):
        report = self.examine("one", ('echo $$ >', 'echo pid=$$ >', 'cat "$P"', 'cut -d= -f2 "$P" <"$P"',
                                      "pid=$(", '[ -e "$P" ] && pid=$('))
        self.assertEqual(findings(report), "", report)
        self.assertIn("skip  reused-pid-stop: no pid file was found", report)
        self.assertIn("pass  crash-stop", report)

    def test_processes_that_cannot_be_seen_are_not_passed(self):
        report = self.examine("one", ('grep -qsaF "$D/served" "/proc/$pid/cmdline"', 'kill -0 "$pid"'),
                              f"unshare --pid --fork {TEST}")
        self.assertIn("skip  no-survivors: /proc does not show this PID namespace", report)
        self.assertNotIn("pass  crash", report)

    def test_a_failed_start_leaves_nothing(self):
        report = self.examine("one", (UNTIL_READY, UNTIL_READY + '; rm "$P"; return 1'))
        self.assertEqual(findings(report), "FAIL start, WARN cleanup", report)
        self.assertEnded(report, 1)

    def test_a_race_that_makes_two_daemons(self):
        meet = ('; [ ! -d "$D"/run/test-*/0 ] || '
                '{ echo >>"$D/met"; until [ "$(wc -l <"$D/met")" -ge 3 ]; do sleep 0.01; done; }')
        report = self.examine("one", (IF_STARTED, IF_STARTED + meet), TEST + "--settle 1s --rounds 1")
        self.assertEqual(findings(report), "WARN parallel-starts", report)
        self.assertEnded(report, 0)

    def test_a_signal_leaves_nothing(self):
        for name, status in ("TERM", 143), ("KILL", 137):
            script = (f"{TEST} --settle 10min >report &\n"
                      "until grep -qs monitor-started report; do sleep 0.01; done\n"
                      f"kill -{name} $!; until grep -q 'not finished' report; do sleep 0.01; done\n"
                      "while pgrep -x -r R,S,D ocf-run >/dev/null; do sleep 0.01; done; wait $!")
            self.assertEnded(self.examine(name, (), script), status)
