"""ocf-run test: each check is proved by an agent that is broken in just that way."""

import re
import signal
import xml.etree.ElementTree as ET

from run.harness import RunCase
from run.test_stock_races import Namespaces
from support import STOCK_AGENTS, needs

SOUND = """#!/bin/sh
T=@folder@
echo "$1" >>"$T/calls"
S=$T/running
case $1 in
meta-data) cat <<'END'
<?xml version="1.0"?>
<resource-agent name="subject">
<version>1.1</version>
<parameters>
<parameter name="key" required="1">
<longdesc lang="en">Key</longdesc><shortdesc lang="en">Key</shortdesc><content type="string"/>
</parameter>
<parameter name="password"><deprecated><replaced-with name="key"/></deprecated>
<longdesc lang="en">PIN</longdesc><shortdesc lang="en">PIN</shortdesc><content type="integer" default="1"/>
</parameter>
</parameters>
<actions>
<action name="start" timeout="60s"/>
<action name="stop" timeout="60s"/>
<action name="monitor" timeout="60s" interval="10s"/>
<action name="monitor" timeout="60s" interval="20s" depth="10"/>
<action name="promote" timeout="60s"/><action name="demote" timeout="60s"/>
<action name="reload-agent" timeout="60s"/>
<action name="notify" timeout="60s"/>
<action name="validate-all" timeout="60s"/>
<action name="meta-data" timeout="60s"/>
</actions>
<special tag="stackable-1"><stackable version="1">
<parameter name="key" type="string"/><identity kind="key" of="key" scope="node"/>
</stackable></special>
</resource-agent>
END
;;
validate-all) [ -n "$OCF_RESKEY_key" ] || exit 6 ;;
start) mkdir -p "$S" ;;
stop) rm -rf "$S" ;;
monitor) [ -d "$S" ] || exit 7; [ ! -e "$S/promoted" ] || exit 8 ;;
promote) touch "$S/promoted" ;;
demote) rm -f "$S/promoted" ;;
reload-agent | notify) ;;
*) exit 3 ;;
esac
"""

RECURRING = '[ "$OCF_RESKEY_CRM_meta_interval" != 0 ]'
ROLES = '<action name="promote" timeout="60s"/><action name="demote" timeout="60s"/>'
# The fifth start and later are the racing ones. Each waits until all have seen that nothing runs.
RACING_START = """start) [ ! -d "$S" ] || exit 0
    if [ "$(grep -c ^start "$T/calls")" -gt 4 ]; then
        echo >>"$T/met"; while [ -d "$T" ] && [ "$(wc -l <"$T/met")" -lt 3 ]; do sleep 0.01; done
    fi
    """

# What is reported, and the one edit that breaks the sound agent.
BREAKS = [
    ("FAIL interpreter", "#!/bin/sh", "#!/usr/bin/env no-such-shell"),
    ("FAIL shell-errors", "meta-data) ", "meta-data) no_such_function; "),
    ("FAIL meta-data", "END\n;;", 'END\n[ -n "$OCF_RESKEY_key" ] ;;'),
    ("FAIL metadata-xml", "</actions>", ""),
    ("FAIL metadata-version", "<version>1.1", "<version>2.0"),
    ("FAIL metadata-grammar", '<shortdesc lang="en">Key</shortdesc>', ""),
    ("FAIL metadata-grammar", 'required="1"', 'required="yes"'),
    ("FAIL metadata-grammar", '"stop" timeout="60s"', '"stop"'),
    ("FAIL metadata-grammar", '<content type="string"/>', '<content type="select"/>'),
    ("FAIL metadata-actions", '<action name="stop" timeout="60s"/>', ""),
    ("FAIL metadata-actions", '<action name="demote" timeout="60s"/>', ""),
    ("FAIL metadata-values", '"start" timeout="60s"', '"start" timeout="soon"'),
    ("FAIL metadata-values", 'name="password"', 'name="key"'),
    ("FAIL metadata-values", 'replaced-with name="key"', 'replaced-with name="lock"'),
    ("WARN metadata-defaults", 'default="1"', 'default="one"'),
    ("FAIL profile", 'scope="node"', 'scope="galaxy"'),
    ("FAIL profile", 'of="key"', 'of="undefined"'),
    ("FAIL profile-parameters", "<identity", '<parameter name="kay"/><identity'),
    ("FAIL probe-stopped", '[ -d "$S" ] || exit 7', f'[ -d "$S" ] || {{ {RECURRING} && exit 7; exit 1; }}'),
    ("FAIL validate-all", "validate-all) ", "validate-all) exit 6; "),
    ("WARN validate-required", "|| exit 6", "|| :"),
    ("FAIL monitor-stopped", '[ -d "$S" ] || exit 7', f'[ -d "$S" ] || {{ {RECURRING} && exit 1; exit 7; }}'),
    ("FAIL unknown-action", "*) exit 3", "*) exit 2"),
    ("FAIL stop-stopped, FAIL stop-again", "stop) ", 'stop) [ -d "$S" ] || exit 7; '),
    ("FAIL start", 'mkdir -p "$S"', 'mkdir -p "$S"; exit 1'),
    ("FAIL start", 'mkdir -p "$S"', 'mkdir -p "$S"; kill -9 $$'),
    ("FAIL monitor-started", 'mkdir -p "$S"', ":"),
    ("FAIL monitor-started", 'mkdir -p "$S"', 'mkdir -p "$S"; touch "$S/promoted"'),
    ("FAIL start-again", "mkdir -p", "mkdir"),
    ("FAIL monitor-depth-10", "monitor) ", 'monitor) [ "$OCF_CHECK_LEVEL" != 10 ] || exit 6; '),
    ("FAIL reload-agent", "reload-agent | notify)", "notify)"),
    ("FAIL notify", "reload-agent | notify)", "reload-agent)"),
    ("FAIL no-roles", ROLES, ""),
    ("FAIL promote", 'touch "$S/promoted"', ":"),
    ("FAIL promote-again", "promote) touch", 'promote) [ ! -e "$S/promoted" ] && touch'),
    ("FAIL demote", 'rm -f "$S/promoted"', 'rm -rf "$S"'),
    ("FAIL demote-again", 'rm -f "$S/promoted"', 'rm "$S/promoted"'),
    ("FAIL stop", 'stop) rm -rf "$S"', 'stop) [ ! -d "$S" ] || { rm -rf "$S"; exit 1; }'),
    ("FAIL restart", 'start) mkdir -p "$S"', 'start) [ -d "$S" ] || mkdir "$T/stale" "$S"'),
    ("FAIL environment", "demote) ", 'demote) [ -n "$SYSTEMD_UNIT_PATH" ] || exit 1; '),
    ("WARN parallel-starts", 'start) mkdir -p "$S"', RACING_START + 'mkdir "$S"'),
]


def findings(text):
    return ", ".join(" ".join(found) for found in re.findall(r"^(FAIL|WARN)  ([\w-]+)", text, re.M))


class TesterCase(RunCase):
    made = 0

    def subject(self, *edits):
        """A new agent, with a fresh state."""
        text = SOUND
        for old, new in zip(edits[::2], edits[1::2]):
            self.assertEqual(text.count(old), 1, old)
            text = text.replace(old, new)
        self.made += 1
        self.state = self.folder / f"state-{self.made}"
        self.state.mkdir()
        return self.program(f"subject{self.made}", text.replace("@folder@", str(self.state)))

    def examine(self, agent, *words):
        return self.ocf_run("test", agent, f"key={self.made}", "--rounds", "1", *words)

    def calls(self):
        return set((self.state / "calls").read_text().split())

    def assertStopped(self):
        self.assertFalse((self.state / "running").exists())


class Checks(TesterCase):
    def test_a_sound_agent_passes_and_each_of_its_checks_can_fail(self):
        done = self.examine(self.subject(), "--strict")
        self.assertExits(done, 0)
        self.assertStopped()
        proved = {word for expected, _, _ in BREAKS for word in re.findall(r"[a-z][\w-]+", expected)}
        self.assertEqual(set(re.findall(r"^pass  (\S+)$", done.stdout, re.M)),
                         proved - {"no-roles"} | {"no-survivors"})
        self.assertIn("skip  crash-stop: start leaves no process running", done.stdout)
        self.assertEqual(list(self.run_folder.glob("test-*")), [])

    def test_each_break_is_found_and_nothing_else(self):
        for expected, old, new in BREAKS:
            with self.subTest(expected, edit=new):
                static = re.match(r"\w+ (meta|profile|interpreter|shell)", expected)
                done = self.examine(self.subject(old, new), *(["--metadata-only"] if static else []))
                self.assertEqual(findings(done.stdout), expected, done.stdout)
                self.assertExits(done, int("FAIL" in expected))
                self.assertStopped()
                if static and "interpreter" not in expected:
                    self.assertEqual(self.calls(), {"meta-data"})

    def test_ocf_1_0_gets_warnings_and_strict_makes_them_fail(self):
        agent = self.subject("<version>1.1", "<version>1.0", '"stop" timeout="60s"', '"stop"')
        done = self.examine(agent, "--metadata-only")
        self.assertEqual((done.returncode, findings(done.stdout)), (0, "WARN metadata-grammar"))
        self.assertIn("meta-data:14:", done.stdout)
        self.assertExits(self.examine(agent, "--metadata-only", "--strict"), 1)

    def test_a_hanging_action_fails(self):
        done = self.examine(self.subject("start) ", "start) sleep 600; "), "--timeout", "2s")
        self.assertExits(done, 1)
        self.assertIn("no exit code", done.stdout)


class Care(TesterCase):
    def test_a_running_instance_is_left_alone(self):
        agent = self.subject()
        (self.state / "running").mkdir()
        self.assertExits(self.examine(agent), 78, "already running")
        self.assertEqual(self.calls(), {"meta-data", "monitor"})

    def test_a_failed_instance_is_left_alone(self):
        self.assertExits(self.examine(self.subject("monitor) ", "monitor) exit 1; ")), 1)
        self.assertEqual(self.calls(), {"meta-data", "monitor", "validate-all"})

    def test_a_resource_that_does_not_stop(self):
        self.assertExits(self.examine(self.subject('rm -rf "$S"', ":")), 2, "may still be running")

    def test_an_interrupt_leaves_it_stopped(self):
        for number, old in (signal.SIGINT, 'mkdir -p "$S"'), (signal.SIGTERM, 'touch "$S/promoted"'):
            agent = self.subject(old, old + '; touch "$T/hung"; sleep 600')
            runner = self.spawn("test", agent, "key=1")
            self.until((self.state / "hung").exists, "the action")
            runner.send_signal(number)
            runner.send_signal(number)
            self.assertEnds(runner, 128 + number)
            self.assertStopped()
            self.assertEqual("demote" in self.calls(), number == signal.SIGTERM)

    def test_junit_keeps_text_as_text_and_no_secret(self):
        reason = r"""printf 'ocf-exit-reason:<a b="]]>&\033\377 %s\n' "$OCF_RESKEY_password" >&2"""
        agent = self.subject("*) exit 3", f"*) {reason}; exit 1", "|| exit 6", "|| :")
        done = self.examine(agent, "password=271828", "--format", "junit", "--junit", "report.xml")
        self.assertExits(done, 1)
        self.assertEqual(done.stdout, (self.folder / "report.xml").read_text())
        suite = ET.fromstring(done.stdout).find("testsuite")
        self.assertEqual([suite.get(name) for name in ("tests", "failures", "errors", "skipped")],
                         [str(len(suite)), "1", "0", "11"])
        self.assertIn(r'<a b="]]>&\x1b\xff ******',
                      suite.find("testcase[@name='unknown-action']/failure").get("message"))
        self.assertIn("'key'", suite.findtext("testcase[@name='validate-required']/system-out"))

    def test_wrong_usage(self):
        agent = self.subject()
        for status, words in [(64, []), (64, ["key=1"]), (64, ["list"]), (64, [agent, "start"]),
                              (64, [agent, "--rounds", "many"]), (64, [agent, "--format", "html"]),
                              (64, [agent, "--settle", "0"]), (5, ["./absent"]), (5, ["ocf/"]),
                              (64, [agent, "pasword=1"]), (64, [agent, "--junit", "no/such/folder"]),
                              (5, ["ocf:test:absent"])]:
            with self.subTest(words):
                self.assertExits(self.ocf_run("test", *words), status)
        self.assertEqual(self.calls(), {"meta-data"})
        self.assertExits(self.ocf_run("--timeout", "1min", "test", agent, "--metadata-only"), 0)
        self.assertExits(self.ocf_run("--name", "test", agent, "monitor"), 7)


class Files(TesterCase):
    BAD_LINES = [(b"#!/bin/no-such-shell\n", 5, "the interpreter '/bin/no-such-shell', which does not exist"),
                 (b"#! /etc/passwd\n", 4, "the interpreter '/etc/passwd', which is not executable"),
                 (b"#!/bin/sh\r\n", 5, "carriage return (CRLF)"),
                 (b"#!/bin/sh -e\r\n", 2, "carriage return (CRLF)"),
                 (b"#!/usr/bin/env sh\r\n", 127, "carriage return (CRLF)"),
                 (b"#!/usr/bin/env no-such-shell\n", 127, "'no-such-shell', which is not in PATH"),
                 (b"\xef\xbb\xbf#!/bin/sh\n", 5, "byte order mark"),
                 (b"\n#!/bin/sh\n", 5, "does not begin at the file's first byte"),
                 (b"#!\n", 5, "names no interpreter"),
                 (b"", 5, "has no #! line")]

    def test_a_bad_first_line_is_named(self):
        for number, (line, status, cause) in enumerate(self.BAD_LINES):
            with self.subTest(line):
                agent = self.program(f"bad{number}", line + b"exit 0\n")
                self.assertExits(self.ocf_run(agent, "start"), status, cause)
                done = self.ocf_run("test", agent)
                self.assertExits(done, status if status in (4, 5) else 1)
                self.assertRegex(done.stdout, "FAIL  interpreter: .*" + re.escape(cause))

    def test_a_sound_first_line_is_not_blamed(self):
        done = self.ocf_run(self.program("lost", "#!/usr/bin/env sh\nexit 127\n"), "start")
        self.assertExits(done, 127)
        self.assertNotIn("#!", done.stderr)

    def test_a_path_runs_that_very_file(self):
        installed = self.subject("*) exit 3", "*) exit 2").rpartition(":")[2]
        self.write(f"test/{installed}", SOUND.replace("@folder@", str(self.state)), 0o755)
        self.assertExits(self.examine(f"test/{installed}"), 0)
        text = SOUND.replace("@folder@", str(self.state))
        for name in "bare", "my agents/.odd: name":
            only_as_itself = text.replace("case $1", f'[ "$0" = "{self.folder / name}" ] && case $1')
            path = self.write(name, only_as_itself, 0o755)
            self.assertExits(self.examine(name, "--metadata-only"), 0)
        path.chmod(0o644)
        self.assertExits(self.examine(path), 4, "Permission denied")

    def test_a_need_for_the_callers_folder_is_named(self):
        self.write("library", "")
        done = self.examine(self.subject("case $1", ". ./library; case $1"))
        self.assertEqual(findings(done.stdout), "FAIL meta-data, WARN shell-errors")
        self.assertIn("does not run in its caller's folder", done.stdout)

    @needs(STOCK_AGENTS / "heartbeat/Dummy")
    def test_a_trace_shows_each_action_and_hides_no_error(self):
        library = f". {STOCK_AGENTS.parent}/lib/heartbeat/ocf-shellfuncs"
        self.env["OCF_FUNCTIONS_DIR"] = str(STOCK_AGENTS.parent / "lib/heartbeat")
        for shell in "sh", "bash":
            agent = self.subject("#!/bin/sh", f"#!/bin/{shell}\n{library}", "start) ", "start) mkdri; ")
            done = self.examine(agent, "--trace", "password=271828")
            self.assertEqual(findings(done.stdout), "FAIL shell-errors", done.stdout)
            self.assertRegex(done.stderr, r"ocf-run: start: \+.* mkdir -p ")
            self.assertIn("ocf-run: probe gave 7 (OCF_NOT_RUNNING)", done.stderr)
            self.assertNotIn("271828", done.stderr)


@needs("unshare", "ip", "fuser", STOCK_AGENTS / "heartbeat/Filesystem")
class RealAgents(Namespaces):
    LINK = "ip link add test0 type veth peer name test1; ip link set test0 up; ip link set test1 up"

    def passes(self, words, setup="", may_warn=""):
        done = self.inside(f'{setup}\n"$OCF_RUN" test --rounds 2 {words} || echo "exit $?"')
        self.assertNotRegex(done.stdout, r"(?m)^exit |later-checks")
        self.assertIn("pass  restart", done.stdout)
        warned = set(re.findall(r"(?m)^WARN  ([\w-]+)", done.stdout))
        self.assertLessEqual(warned, set(may_warn.split()), done.stdout)
        return done.stdout

    def test_marker(self):
        self.passes("ocf:ocfkit:marker file=$D/file")

    def test_replica(self):
        self.passes("ocf:ocfkit:replica directory=$D/replica")

    def test_mount(self):
        self.assertIn("pass  parallel-starts",
                      self.passes("ocf:ocfkit:mount device=vol fstype=tmpfs directory=$D/vol"))

    def test_dummy(self):
        self.passes("ocf:heartbeat:Dummy")

    def test_symlink(self):
        self.passes("ocf:heartbeat:symlink link=$D/link target=$D/source", may_warn="parallel-starts")

    def test_filesystem(self):
        self.passes("ocf:heartbeat:Filesystem device=vol fstype=tmpfs directory=$D/vol",
                    may_warn="parallel-starts validate-required")

    def test_ipaddr2(self):
        self.passes("ocf:heartbeat:IPaddr2 ip=192.0.2.10 nic=test0 cidr_netmask=24 arp_count=1",
                    self.LINK, may_warn="parallel-starts")

    def test_an_address_has_no_daemon_though_it_is_announced_for_long(self):
        report = self.passes("ocf:heartbeat:IPaddr2 ip=192.0.2.10 nic=test0 cidr_netmask=24 arp_count=600 "
                             "arp_bg=true --settle 200ms --rounds 0", self.LINK,
                             may_warn="no-survivors cleanup")
        self.assertIn("skip  crash-monitor: the instance is an address", report)

    def test_anything_trusts_its_pid_file(self):
        report = self.passes("ocf:heartbeat:anything binfile=/bin/sleep cmdline_options=600 pidfile=$D/pid "
                             "--settle 1s --rounds 0", "mount -t tmpfs run /run",
                             may_warn="validate-required reused-pid-monitor reused-pid-stop")
        self.assertIn("pass  crash-stop", report)
        self.assertIn("stop killed another process", report)

    def test_a_doubled_mount_is_seen_though_one_stop_removes_it(self):
        text = SOUND.replace('start) mkdir -p "$S"', RACING_START + 'mkdir -p "$S"; mount -t tmpfs x "$S"')
        text = text.replace("stop) rm", 'stop) while umount "$S"; do :; done; rm')
        self.write("ocf/resource.d/test/doubler", text.replace("@folder@", str(self.folder / "disk")), 0o755)
        self.env["OCF_ROOT"] = str(self.folder / "ocf")
        self.assertIn("mounted more than once",
                      self.passes("ocf:test:doubler key=1", may_warn="parallel-starts"))
