"""What an agent is given, and how its answer is read."""

import os
import signal
import subprocess

from run.harness import SCRIPTED, RunCase
from support import OCF_RUN

META = "OCF_RESKEY_CRM_meta_"


class Environment(RunCase):
    def seen(self, *words, **options):
        out = self.script("env -0", *words, **options)["stdout"]
        return dict(entry.split("=", 1) for entry in out.split("\0") if entry)

    def test_standard_variables(self):
        expected = {"OCF_ROOT": self.env["OCF_ROOT"], "OCF_RA_VERSION_MAJOR": "1",
                    "OCF_RA_VERSION_MINOR": "1", "OCF_RESOURCE_INSTANCE": "db:2",
                    "OCF_RESOURCE_PROVIDER": "test", "OCF_RESOURCE_TYPE": "scripted",
                    "OCF_EXIT_REASON_PREFIX": "ocf-exit-reason:", "OCF_RESKEY_crm_feature_set": "3.16.1",
                    META + "timeout": "91000", META + "interval": "0", META + "name": "start",
                    META + "on_node": os.uname().nodename, "OCF_RESKEY_script": "env -0"}
        seen = self.seen("--name", "db:2")
        self.assertEqual({name: seen[name] for name in seen if name.startswith("OCF_") and
                          name != "OCF_RUN_DIR"}, expected)

    def test_values_arrive_untouched(self):
        for value in ["", " a  b ", "a=b", "$(false) `x` \\ ' \"", "one\ntwo", "[a,b]", "grün", "--json"]:
            with self.subTest(value):
                self.assertEqual(self.seen(f"Free_Name={value}")["OCF_RESKEY_Free_Name"], value)

    def test_inherited_parameters_are_dropped_and_the_rest_is_kept(self):
        seen = self.seen(OCF_RESKEY_key="stray", OCF_RESKEY_CRM_meta_clone_max="2", HA_LOGFILE="/dev/null",
                         OCF_RESOURCE_INSTANCE="stray")
        self.assertNotIn("OCF_RESKEY_key", seen)
        self.assertNotIn(META + "clone_max", seen)
        self.assertNotEqual(seen["OCF_RESOURCE_INSTANCE"], "stray")
        self.assertEqual(seen["HA_LOGFILE"], "/dev/null")

    def test_meta_attributes_have_their_old_and_new_names(self):
        seen = self.seen("--meta", "promoted-max=1", "--meta", "notify_slave_uname=a b",
                         "--meta", "migrate-target=n2")
        for name, value in [("promoted_max", "1"), ("master_max", "1"), ("notify_slave_uname", "a b"),
                            ("notify_unpromoted_uname", "a b"), ("migrate_target", "n2")]:
            self.assertEqual(seen[META + name], value)

    def test_check_level(self):
        for words in [("--check-level", "10"), ("OCF_CHECK_LEVEL=10",)]:
            seen = self.seen(*words, action="monitor")
            self.assertEqual((seen["OCF_CHECK_LEVEL"], seen[META + "timeout"]), ("10", "94000"))
            self.assertNotIn("OCF_RESKEY_OCF_CHECK_LEVEL", seen)

    def test_the_agent_is_told_the_real_time_out(self):
        for action, words, expected in [
                ("stop", [], 92000), ("monitor", [], 93000), ("promote", [], 20000),
                ("start", ["--timeout", "2min"], 120000), ("start", ["--timeout=45"], 45000),
                ("start", ["--meta", "timeout=30000"], 30000), ("start", ["--meta", "timeout=30s"], 30000),
                ("start", ["CRM_meta_timeout=31000"], 31000),
                ("start", ["--timeout", "40s", "--meta", "timeout=1"], 40000)]:
            with self.subTest(action=action, words=words):
                report = self.script(f"echo ${META}timeout", *words, action=action)
                self.assertEqual((int(report["stdout"]), report["timeout_ms"]), (expected, expected))

    def test_the_interval_is_in_milliseconds(self):
        for words in [("--interval", "10s"), ("--meta", "interval=10000"), ("--meta", "interval=10s")]:
            self.assertEqual(self.seen(*words, action="monitor")[META + "interval"], "10000")

    def test_the_folder_for_state_files_exists(self):
        self.assertEqual(self.script('[ -d "$HA_RSCTMP" ]')["exit_code"], 0)


class Process(RunCase):
    def test_every_action_is_the_only_argument(self):
        for action in ["start", "stop", "monitor", "validate-all", "promote", "demote", "notify", "reload",
                       "reload-agent", "migrate_to", "migrate_from", "recover", "its-own"]:
            self.assertEqual(self.script('echo $# "$1"', action=action)["stdout"], f"1 {action}\n")

    def test_it_leads_a_group_in_our_session(self):
        pid, group, session = self.script("cut -d' ' -f1,5,6 /proc/$$/stat")["stdout"].split()
        self.assertEqual((group, int(session)), (pid, os.getsid(0)))

    def test_folder_umask_and_input(self):
        out = self.script("pwd -P; umask; readlink /proc/$$/fd/0; cat", stdin="not for the agent")["stdout"]
        self.assertEqual(out.split(), ["/", "0026", "/dev/null"])

    def test_the_runner_keeps_no_folder_busy(self):
        self.assertEqual(self.script("readlink /proc/$PPID/cwd")["stdout"], "/\n")

    def from_careless_parent(self, script, prepare, **options):
        return subprocess.run([OCF_RUN, SCRIPTED, "start", f"script={script}"], env=self.env, text=True,
                              capture_output=True, preexec_fn=prepare, **options)

    def test_no_descriptor_is_inherited(self):
        with open(os.devnull) as stray:
            done = self.from_careless_parent("exec ls /proc/self/fd", None, pass_fds=[stray.fileno()])
        self.assertEqual(done.stdout.split(), ["0", "1", "2", "3"])  # the last is the one that ls reads

    def test_signals_are_reset(self):
        def spoil():
            for number in (signal.SIGPIPE, signal.SIGCHLD, signal.SIGHUP):
                signal.signal(number, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

        done = self.from_careless_parent("exec grep -E 'Sig(Blk|Ign)' /proc/self/status", spoil)
        self.assertExits(done, 0)
        standard_signals = (1 << 31) - 1
        self.assertEqual([int(mask, 16) & standard_signals for mask in done.stdout.split()[1::2]], [0, 0])

    def test_closed_standard_descriptors(self):
        done = self.from_careless_parent("echo out && echo err >&2 && exit 7", lambda: os.closerange(0, 3))
        self.assertExits(done, 7)


class Outcome(RunCase):
    def test_exit_codes_pass_through(self):
        for code, name in [(0, "OCF_SUCCESS"), (1, "OCF_ERR_GENERIC"), (5, "OCF_ERR_INSTALLED"),
                           (7, "OCF_NOT_RUNNING"), (8, "OCF_RUNNING_PROMOTED"), (190, "OCF_DEGRADED"),
                           (191, "OCF_DEGRADED_PROMOTED"), (75, None), (124, None), (137, None), (255, None)]:
            report = self.script(f"exit {code}")
            keys = ("status", "exit_code", "exit_status", "exit_code_name")
            self.assertEqual([report[key] for key in keys], ["exited", code, code, name])

    def test_death_by_signal_7_is_not_exit_code_7(self):
        report = self.script("ulimit -c 0; kill -7 $$", action="monitor")
        self.assertEqual([report[key] for key in ("status", "exit_code", "signal", "exit_status")],
                         ["signalled", None, 7, 135])

    def test_agents_that_cannot_be_launched(self):
        for agent, status in [("ocf:test:absent", 5), ("ocf:absent:scripted", 5),
                              (self.program("unreadable", "#!/bin/sh\n", 0o644), 4),
                              (self.program("uninterpreted", "#!/no/such/shell\n"), 5),
                              (self.program("junk", b"\0\1\2"), 5)]:
            for words in [["start"], ["meta-data"], ["meta-data", "--trace"]]:
                with self.subTest(agent=agent, words=words):
                    report = self.report(agent, *words)
                    self.assertEqual((report["status"], report["exit_status"], report["exit_code"]),
                                     ("not-launched", status, None))

    def test_exit_reasons(self):
        for script, reason in [
                ("echo ocf-exit-reason:first; echo ocf-exit-reason:last; echo more", "last"),
                ("echo 'ERROR: ocf-exit-reason:in mid-line'", "in mid-line"),
                ("printf 'ocf-exit-reason:no line break'", "no line break"),
                (r"printf 'ocf-exit-reason:crlf\r\n'", "crlf"),
                ("printf ocf-exit-; sleep 0.05; printf reason:in; sleep 0.05; echo ' pieces'", "in pieces"),
                ("echo ocf-exit-reason:early; head -c 12000000 /dev/zero | tr '\\0' x", "early"),
                ("echo nothing", None)]:
            with self.subTest(script):
                self.assertEqual(self.script(f"exec >&2; {script}")["exit_reason"], reason)
        self.assertIsNone(self.script("echo ocf-exit-reason:on stdout")["exit_reason"])

    def test_streams_stay_apart(self):
        done = self.ocf_run("--quiet", SCRIPTED, "start", "script=echo a; echo b >&2; echo c >/dev/stderr")
        self.assertEqual((done.stdout, done.stderr), ("a\n", "b\nc\n"))

    def test_output_is_capped(self):
        flood = "echo first; head -c 16000000 /dev/zero | tr '\\0' x; echo last"
        report = self.script(f"({flood}) >&2 & {flood}; wait")
        self.assertEqual((report["exit_code"], report["truncated"]), (0, True))
        self.assertEqual((len(report["stdout"]), len(report["stderr"])), (10 << 20, 10 << 20))
        self.assertEqual((report["stdout"][:6], report["stderr"][-5:]), ("first\n", "last\n"))

    def test_output_that_is_not_utf8(self):
        self.assertEqual(self.script(r"printf 'a\377\000b'")["stdout"], "a\ufffd\0b")


class Metadata(RunCase):
    def counting_agent(self, comment=""):
        return self.agent("counting", on_metadata=f"echo noise >&2; echo >>{self.folder}/asked #{comment}")

    def times_asked(self):
        return len((self.folder / "asked").read_text())

    def test_it_is_cached_until_the_agent_changes(self):
        for comment, expected in [("", 1), ("a later version", 2)]:
            agent = self.counting_agent(comment)
            for _ in range(3):
                self.assertEqual(self.report(agent, "start")["timeout_ms"], 91000)
            self.assertEqual(self.times_asked(), expected)

    def test_a_damaged_cache_is_not_believed(self):
        agent = self.counting_agent()
        self.report(agent, "start")
        cache, = (self.run_folder / "metadata").iterdir()
        cache.write_text(cache.read_text().replace("91s", "11s"))
        self.assertEqual(self.report(agent, "start")["timeout_ms"], 91000)

    def test_an_agent_without_any_still_runs(self):
        agent = self.program("bare", '#!/bin/sh\n[ "$1" = start ]\n')
        self.assertExits(self.ocf_run(agent, "start", "a=1"), 0, "no usable metadata")

    def test_an_agent_that_dies_giving_it_is_not_run(self):
        agent = self.agent("dying", on_metadata="kill -9 $$")
        self.assertExits(self.ocf_run(agent, "start", 'script=: >"$T/ran"'), 137, "its meta-data action")
        self.assertFalse((self.folder / "ran").exists())

    def test_a_faulty_profile_is_refused_even_after_an_overlay_hid_it(self):
        agent = self.agent("faulty", profile="<nonsense/>")
        self.write("site/faulty.xml", f'<stackable version="1" agents="{agent}"/>')
        for _ in range(2):
            self.assertExits(self.ocf_run("--profiles", "site", agent, "start"), 0)
            self.assertExits(self.ocf_run(agent, "start"), 64, "profile is faulty", "nonsense")
