"""The guarded provider, called as Pacemaker calls it. test_pacemaker.py has the real cluster."""

import json
import os
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from run.harness import PATIENCE, SCRIPTED, RunCase, is_alive
from support import OCF_LINT, STOCK_AGENTS, needs
from support.linting import BIND, MOUNT, NODES, UNORDERED, UNPLACED, LintCase, brief

OCF_GRAMMAR = Path("/usr/share/pcs/data/ocf-1.1.rng")
NEIGHBOURS = '<parameter name="key"/><identity kind="thing" of="key" scope="node"/><excludes kind="shelf"/>'
OVERLAY = f'<stackable version="1" agents="{SCRIPTED}">{NEIGHBOURS}</stackable>'


class GuardedCase(RunCase):
    def setUp(self):
        super().setUp()
        self.wrapper = self.folder / "ocf/resource.d/guarded/scripted"

    def guard(self, *words):
        done = self.ocf_run("guard", *words)
        self.assertExits(done, 0)
        return done.stdout

    def variables(self, script, key, timeout):
        return {"OCF_RESOURCE_INSTANCE": "one", "OCF_RESOURCE_PROVIDER": "guarded", "OCF_RESKEY_key": key,
                "OCF_RESKEY_script": script, "OCF_RESKEY_CRM_meta_timeout": str(timeout)}

    def act(self, action, script="echo ran", key="a", timeout=60000, **env):
        return self.call(self.wrapper, action, **self.variables(script, key, timeout), **env)

    def begin(self, action, script, key="a"):
        process = subprocess.Popen([self.wrapper, action], start_new_session=True, stderr=subprocess.DEVNULL,
                                   env={**self.env, **self.variables(script, key, 600000)})
        self.addCleanup(self.kill, process)
        return process


class SettingUp(GuardedCase):
    def test_adding_and_removing_are_idempotent(self):
        self.addCleanup(os.umask, os.umask(0o077))
        said = self.guard(SCRIPTED)
        before = self.wrapper.stat()
        self.assertEqual([before.st_mode & 0o777, self.wrapper.parent.stat().st_mode & 0o777], [0o755, 0o755])
        self.assertEqual([said, self.guard(SCRIPTED), self.guard()],
                         [f"ocf:guarded:scripted runs {SCRIPTED}\n"] * 3)
        self.assertEqual(self.wrapper.stat().st_ino, before.st_ino)
        self.assertEqual(list(self.wrapper.parent.iterdir()), [self.wrapper])
        self.assertIn("is removed", self.guard("--remove", SCRIPTED))
        self.assertIn("was not there", self.guard("--remove", "ocf:guarded:scripted"))
        self.assertFalse(self.wrapper.parent.exists())

    def test_another_s_file_is_left_alone_and_nothing_is_half_done(self):
        other = self.agent("another")
        self.write(self.wrapper, "#!/bin/sh\nexit 42\n", 0o755)
        for words in (other, SCRIPTED), ("--remove", SCRIPTED):
            self.assertExits(self.ocf_run("guard", *words), 64, "leaves it alone")
        self.assertEqual(list(self.wrapper.parent.iterdir()), [self.wrapper])
        self.assertExits(self.ocf_run("ocf:guarded:scripted", "start"), 42)
        self.wrapper.unlink()
        self.wrapper.symlink_to("nowhere")
        self.assertExits(self.ocf_run("guard", SCRIPTED), 64, "leaves it alone")

    def test_refusals(self):
        self.write("ocf/resource.d/rival/scripted", "#!/bin/sh\n", 0o755)
        self.assertExits(self.ocf_run("guard", SCRIPTED, "ocf:rival:scripted"), 64, "only one agent")
        self.assertExits(self.ocf_run("guard", "ocf:test:scriptd"), 5, "did you mean")
        self.guard(SCRIPTED)
        self.assertExits(self.ocf_run("guard", "ocf:rival:scripted"), 64, f"already runs {SCRIPTED}")
        self.assertExits(self.ocf_run("guard", "--remove", "ocf:rival:scripted"), 64, f"it runs {SCRIPTED}")
        (self.folder / "ocf/resource.d/test/loop").symlink_to(self.wrapper)
        self.assertExits(self.ocf_run("guard", "ocf:test:loop"), 64, "name the agent itself")


class Metadata(GuardedCase):
    def specials(self):
        done = self.act("meta-data")
        self.assertExits(done, 0)
        return ElementTree.fromstring(done.stdout).findall("special")

    def test_there_is_one_special_with_the_winning_profile(self):
        self.write("site/scripted.xml", OVERLAY)
        own, site = '<identity kind="own" scope="node"/>', ["--profiles=site"]
        for profile, words, kind in (None, site, "thing"), (own, [], "own"), (own, site, "thing"):
            self.agent("scripted", profile=profile)
            self.guard(SCRIPTED, *words)
            (special,) = self.specials()
            self.assertEqual([found.get("kind") for found in special.iterfind("stackable/identity")], [kind])

    def test_a_special_of_another_kind_keeps_its_content(self):
        agent = self.folder / "ocf/resource.d/test/scripted"
        foreign = '<special tag="x"><mine/></special>'
        agent.write_text(agent.read_text().replace("</actions>", "</actions>" + foreign))
        self.write("site/scripted.xml", OVERLAY)
        self.guard(SCRIPTED, "--profiles=site")
        (special,) = self.specials()
        self.assertEqual([child.tag for child in special], ["mine", "stackable"])

    def test_a_failure_is_passed_on(self):
        self.agent("scripted", on_metadata="echo sorry; exit 4")
        self.guard(SCRIPTED)
        done = self.act("meta-data")
        self.assertEqual((done.returncode, done.stdout), (4, "sorry\n"))

    @needs("xmllint", "pcs", STOCK_AGENTS / "heartbeat/Filesystem")
    def test_stock_metadata_stays_valid_and_otherwise_the_same(self):
        (self.folder / "ocf/lib").symlink_to(STOCK_AGENTS.parent / "lib")
        (self.folder / "ocf/resource.d/heartbeat").symlink_to(STOCK_AGENTS / "heartbeat")
        for kind in "Filesystem", "IPaddr2", "exportfs":
            self.guard(f"ocf:heartbeat:{kind}")
            text = self.call(self.wrapper.with_name(kind), "meta-data").stdout
            self.assertExits(self.call("xmllint", "--noout", "--relaxng", OCF_GRAMMAR, "-", stdin=text), 0)
            guarded = ElementTree.fromstring(text)
            self.assertIsNotNone(guarded[-1].find("stackable/identity"))
            guarded.remove(guarded[-1])
            stock = ElementTree.fromstring(self.call(STOCK_AGENTS / "heartbeat" / kind, "meta-data").stdout)
            self.assertEqual(ElementTree.tostring(guarded), ElementTree.tostring(stock))


class Acting(GuardedCase):
    def setUp(self):
        super().setUp()
        self.agent("scripted", profile=NEIGHBOURS)
        self.guard(SCRIPTED)

    def test_the_agent_cannot_tell(self):
        script = ("tr '\\0' '\\n' </proc/$$/environ | sort; ls /proc/self/fd;"
                  "grep -E 'Sig(Ign|Blk)' /proc/self/status;"
                  "echo $0 $PPID; umask; pwd; cat; echo ocf-exit-reason:why >&2; exit 190")
        variables = self.variables(script, "a", 60000)
        guarded = self.call(self.wrapper, "start", stdin="in", **variables)
        plain = self.call(self.folder / "ocf/resource.d/test/scripted", "start", stdin="in",
                          **{**variables, "OCF_RESOURCE_PROVIDER": "test"})
        self.assertEqual((guarded.returncode, guarded.stdout, guarded.stderr),
                         (190, plain.stdout, plain.stderr))

    def test_ocf_run_takes_the_guarded_name_for_the_agent_s_own(self):
        guarded = self.report("--no-wait", "ocf:guarded:scripted", "start", "key=a", "script=exit 8")
        self.assertEqual((guarded["exit_code"], guarded["name"]), (8, self.script(":", "key=a")["name"]))

    def test_a_killed_action_frees_its_lock(self):
        process = self.begin("start", 'pause never & echo $! >"$T/child"; wait')
        child = int(self.line_in("child"))
        busy = self.ocf_run("--no-wait", SCRIPTED, "monitor", "key=a")
        self.assertExits(busy, 75, "start of one (ocf:test:scripted), as a guarded agent")
        self.assertNotIn("gone", busy.stderr)
        self.kill(process)
        self.until(lambda: not is_alive(child), "the agent's child to end")
        self.assertExits(self.ocf_run("--wait", "30s", SCRIPTED, "monitor", "key=a"), 0)

    def test_only_a_stop_disturbs_an_action_on_the_same_instance(self):
        holder = self.hold("key=a")
        for action in "start", "monitor":
            done = self.act(action, timeout=2500)
            self.assertExits(done, 1, "ocf-exit-reason:not run: the lock on")
            self.assertEqual(done.stdout, "")
        self.assertIsNone(holder.poll())
        done = self.act("stop", f"kill -0 {holder.agent} || echo $OCF_RESKEY_CRM_meta_timeout", timeout=9000)
        self.assertExits(done, 0, "killing an agent")
        self.assertLessEqual(int(done.stdout), 6000)
        self.assertEnds(holder, 137)

    def test_stop_and_monitor_pass_a_neighbour_that_takes_too_long(self):
        holder = self.hold("key=b")
        self.assertExits(self.act("start", timeout=1000), 1, "not run")
        for action in "monitor", "stop":
            self.assertEqual(self.act(action, timeout=3000).stdout, "ran\n")
        self.release()
        self.assertEnds(holder, 0)

    def test_a_stop_never_kills_another_of_pacemaker_s_actions(self):
        first = self.begin("stop", 'echo >"$T/began"; pause go')
        self.line_in("began")
        self.assertExits(self.act("stop", timeout=1000), 0, "runs without the lock")
        self.release()
        self.assertEqual(first.wait(PATIENCE), 0)

    def test_the_stack_guard_keeps_one_record_and_refuses_nothing(self):
        self.agent("scripted", profile='<parameter name="key"/><provides kind="floor"/>')
        upper = self.agent("upper", profile='<parameter name="key"/><needs kind="floor"/>')
        for _ in range(2):
            self.assertExits(self.act("start"), 0)
        self.assertEqual(len(list((self.run_folder / "instances").glob("[!.]*"))), 1)
        self.assertExits(self.ocf_run(upper, "start", "key=b"), 0)
        self.assertExits(self.ocf_run(SCRIPTED, "stop", "key=a"), 78)
        done = self.act("stop")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "ran\n", ""))

    def check_only_harmless_actions_run(self, cause, run=None):
        run = run or self.act
        for action in "stop", "monitor":
            done = run(action)
            self.assertExits(done, 0, "runs without the lock", cause)
            self.assertEqual(done.stdout, "ran\n")
        done = run("start")
        self.assertExits(done, 1, "ocf-exit-reason:not run", cause)
        self.assertEqual(done.stdout, "")

    def test_an_unsafe_run_folder(self):
        self.run_folder.mkdir()
        self.run_folder.chmod(0o777)
        self.check_only_harmless_actions_run("writable by other users")

    def test_a_run_folder_that_takes_no_more(self):
        self.check_only_harmless_actions_run("cannot write a claim", lambda action: self.call(
            "sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "-", self.wrapper, action,
            **self.variables("echo ran", "a", 60000)))

    def test_a_faulty_profile(self):
        self.agent("scripted", profile="<nonsense/>")
        self.check_only_harmless_actions_run("profile is faulty")
        self.assertIn("<nonsense/>", self.act("meta-data").stdout)

    def test_an_overlay_that_has_become_faulty(self):
        self.write("site/scripted.xml", OVERLAY)
        self.guard(SCRIPTED, "--profiles=site")
        self.write("site/scripted.xml", "<stackable")
        self.check_only_harmless_actions_run("scripted.xml")

    def test_a_wrapper_of_a_later_version(self):
        self.wrapper.write_text(self.wrapper.read_text().replace("ocfkit-guarded 1", "ocfkit-guarded 2"))
        self.check_only_harmless_actions_run("a later release")

    def test_a_stop_outlasts_metadata_that_hangs(self):
        self.agent("scripted", on_metadata="sleep 600")
        self.assertExits(self.act("stop", timeout=1000), 0, "runs without the lock")

    def test_secrets_stay_out_of_notices(self):
        self.agent("scripted")
        self.hold("key=hunter22")
        done = self.act("start", key="hunter22", timeout=2500, OCF_RESKEY_password="hunter22")
        self.assertExits(done, 1, "******")
        self.assertNotIn("hunter22", done.stderr)


class LintingWhereInstalled(GuardedCase):
    def test_the_file_says_which_agent_is_meant(self):
        self.program("Filesystem", (self.folder / "ocf/resource.d/test/scripted").read_text())
        self.guard("ocf:test:Filesystem")
        text = f"{NODES}primitive a ocf:guarded:Filesystem key=x\nprimitive b ocf:test:Filesystem key=x\n"
        found = json.loads(self.call(OCF_LINT, "--format=json", self.write("input", text)).stdout)["findings"]
        errors = [brief(one) for one in found if one["severity"] == "error"]
        self.assertEqual(errors, ["duplicate-instance a b"])


class LintingWithoutAgents(LintCase):
    def test_they_are_the_agents_that_they_wrap(self):
        self.check_errors([
            (f"primitive fs ocf:guarded:{MOUNT}\nprimitive app {BIND}\n", UNORDERED, UNPLACED),
            (f"primitive fs ocf:guarded:{MOUNT}\nprimitive app ocf:guarded:{BIND}\ngroup g fs app\n",),
            (f"primitive a ocf:guarded:{MOUNT}\nprimitive b {MOUNT}\n", "duplicate-instance a b"),
            ("primitive a ocf:guarded:Squid squid_exe=/s squid_conf=/c squid_pidfile=/p squid_port=1\n"
             "primitive b Squid squid_exe=/s squid_conf=/c squid_pidfile=/p squid_port=1\n",
             "duplicate-instance a b"),
            (f"primitive a ocf:guarded:{MOUNT} optoins=ro\n", "unknown-parameter a"),
            ("primitive a ocf:guarded:pgsqlms pgdta=/srv\n", "clone-options a", "unknown-parameter a"),
        ], before=NODES)

    def test_a_site_overlay_serves_both_names(self):
        self.write("site/scripted.xml", OVERLAY)
        text = f"{NODES}primitive a ocf:guarded:scripted key=x\nprimitive b {SCRIPTED} key=x\n"
        self.assertEqual(self.errors(text, "--profiles=site"), ["duplicate-instance a b"])

    def test_an_unknown_type_stays_unknown(self):
        self.assertEqual([brief(one) for one in self.findings(f"{NODES}primitive a ocf:guarded:nothing\n")],
                         ["unknown-agent a"])
