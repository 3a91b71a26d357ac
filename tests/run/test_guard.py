"""The stack guard, with an agent whose instances are files."""

import json
import os
import random
import stat
import time

from run.harness import is_alive
from run.layers import LayerCase


class Guard(LayerCase):
    STACK = {"base": ["at=/v"], "nested": ["at=/v/sub"], "bind": ["at=/b", "on=/v/share"],
             "top": ["at=/b/top"], "apart": ["at=/vv"], "replica": ["at=/r", "primary=true"],
             "user": ["at=/u", "on=/r/data"]}

    def words(self, action, name, *more):
        return [self.layer, action, "--name", name, "disk=one", *self.STACK[name], *more]

    def do(self, action, name, *more, **options):
        return self.ocf_run(*self.words(action, name, *more), **options)

    def start(self, *names):
        for name in names:
            self.assertExits(self.do("start", name), 0)
        self.log()

    def records(self):
        return sorted((self.run_folder / "instances").glob("[!.]*"))

    def test_a_lower_cannot_stop_under_its_upper(self):
        self.start("base", "bind", "apart")
        self.assertExits(self.do("stop", "base"), 78, "bind (ocf:test:layer", "reads /v/share", "--cascade")
        self.assertEqual(self.report(*self.words("stop", "base"))["status"], "refused")
        for name in "bind", "base", "apart":
            self.assertExits(self.do("stop", name), 0)
        self.assertEqual(self.log(), ["stop bind", "stop base", "stop apart"])
        self.assertEqual(os.listdir(self.run_folder / "instances"), [])

    def test_a_record_that_was_never_indexed_does_not_list_its_instance_twice(self):
        self.start("base")
        record, = self.records()
        record.with_name("0-unindexed").write_text(record.read_text())
        self.assertEqual([one["name"] for one in self.report("ps")["instances"]], ["base"])
        self.assertEqual(self.records(), [record])

    def test_a_lower_that_was_started_by_hand_is_guarded_too(self):
        self.write("base.state", "0\n")
        self.start("bind")
        self.assertExits(self.do("stop", "base"), 78)

    def test_a_need_through_a_link_is_seen(self):
        (self.folder / "link").symlink_to("/v")
        self.start("base")
        self.assertExits(self.do("start", "apart", f"on={self.folder}/link/x"), 0)
        self.assertExits(self.do("stop", "base"), 78, "apart")

    def test_a_demotion_is_refused_only_under_what_needs_the_role(self):
        self.start("replica")
        self.assertExits(self.do("promote", "replica"), 0)
        self.start("user")
        self.assertExits(self.do("demote", "replica"), 78, "user")
        self.assertExits(self.do("demote", "replica", "--cascade"), 0)
        self.assertEqual(self.log(), ["stop user", "demote replica"])

    def test_a_start_cannot_cover_a_live_instance(self):
        for upper in "nested", "bind":
            self.start(upper)
            self.assertExits(self.do("start", "base"), 78, upper, "would cover", "--force")
            self.assertExits(self.do("stop", "base"), 0)  # it is not there, so nothing lives on it
            self.assertExits(self.do("stop", upper), 0)
            self.assertNotIn("start base", self.log())

    def test_the_same_start_can_be_repeated_under_live_uppers(self):
        self.start("base", "bind", "base")
        respelt = self.ocf_run(self.layer, "start", "--name", "base", "disk=one", "at=/v//.", "script=:")
        self.assertExits(respelt, 0)
        self.assertEqual(len(self.records()), 2)

    def test_an_identity_keeps_its_defining_values(self):
        self.start("base")
        other = [self.layer, "start", "--name", "other", "at=/v/", "disk=two"]
        self.assertExits(self.ocf_run(*other), 78, "base (", "place /v, with one in place of two")
        (self.folder / "base.state").unlink()
        self.assertExits(self.ocf_run(*other), 0)
        self.assertEqual(len(self.records()), 1)

    def test_an_agent_without_a_profile_has_no_defining_values(self):
        plain = self.agent("plain", """
            <parameter name="a" unique-group="a"/><parameter name="b" unique-group="b" required="1"/>""")
        for value in "12":
            self.assertExits(self.ocf_run(plain, "start", "a=same", f"b={value}"), 0)

    def test_a_stale_record_blocks_nothing(self):
        self.start("base", "bind")
        (self.folder / "bind.state").unlink()
        self.assertExits(self.do("stop", "base"), 0)
        self.assertEqual(self.records(), [])

    def test_an_upper_whose_monitor_cannot_tell_counts_as_live(self):
        self.start("base")
        before = self.records()
        self.start("bind")
        (record,) = set(self.records()) - set(before)
        self.write("bind.monitor", "exit 5")
        self.assertExits(self.do("stop", "base"), 78, "exit code 5", f"remove {record}")
        record.unlink()
        self.assertExits(self.do("stop", "base"), 0)

    def test_a_start_that_could_not_begin_leaves_no_record(self):
        self.assertExits(self.do("start", "base", "script=exit 6"), 6)
        self.assertEqual(self.records(), [])

    def test_a_start_that_failed_half_way_is_guarded(self):
        self.start("base")
        self.write("bind.started", "exit 1")
        self.assertExits(self.do("start", "bind"), 1)
        self.assertExits(self.do("stop", "base"), 78)

    def test_force_overrides_and_still_keeps_records(self):
        self.start("bind")
        self.assertExits(self.do("start", "base", "--force"), 0)
        self.assertEqual(len(self.records()), 2)
        self.assertExits(self.do("stop", "base", "--force"), 0)
        self.assertEqual((len(self.records()), self.running()), (1, ["bind"]))

    def test_force_goes_on_where_no_record_can_be_kept(self):
        self.start("base")
        (self.run_folder / "instances").chmod(0o777)
        self.assertExits(self.do("stop", "base"), 64)
        self.assertExits(self.do("stop", "base", "--force"), 0, "no record is kept")

    def test_a_cascade_stops_in_reverse_order(self):
        self.start("base", "bind", "nested", "apart", "top", "bind")
        self.assertExits(self.do("stop", "base", "--cascade"), 0)
        self.assertEqual(self.log(), ["stop top", "stop nested", "stop bind", "stop base"])
        self.assertEqual(len(self.records()), 1)

    def test_a_cascade_stops_an_upper_before_a_lower_that_was_recorded_later(self):
        self.start("base")
        self.write("bind.state", "0\n")
        self.start("top", "bind")
        self.assertExits(self.do("stop", "base", "--cascade"), 0)
        self.assertEqual(self.log(), ["stop top", "stop bind", "stop base"])

    def test_a_cascade_ends_at_a_failed_stop(self):
        self.start("base", "nested", "bind", "top")
        self.write("bind.stop", "echo ocf-exit-reason:it is stuck >&2; exit 1")
        self.assertExits(self.do("stop", "base", "--cascade"), 78, "stop of bind",
                         "failed (exit code 1: it is stuck)")
        self.assertEqual(self.running(), ["base", "bind", "nested"])

    def test_a_stop_waits_for_a_start_on_top_of_it(self):
        self.start("base")
        self.write("bind.start", 'echo >"$T/began"; pause go')
        upper = self.spawn(*self.words("start", "bind"))
        self.line_in("began")
        lower = self.waiter(*self.words("stop", "base"))
        self.assertExits(self.do("start", "apart", "--no-wait"), 0)
        self.release()
        self.assertEnds(upper, 0)
        self.assertEnds(lower, 78)

    def test_the_guard_asks_a_monitor_only_under_that_instances_lock(self):
        self.start("base", "bind")
        self.write("bind.monitor", 'echo >"$T/began"; pause go')
        monitor = self.spawn(*self.words("monitor", "bind"))
        self.line_in("began")
        self.assertExits(self.do("stop", "base", "--no-wait"), 75, "monitor of bind")
        self.release()
        self.assertEnds(monitor, 0)

    def test_a_runner_that_is_killed_after_the_agents_start_has_left_its_record(self):
        self.start("base")
        self.write("bind.started", 'echo $$ >"$T/began"; pause go')
        runner = self.spawn(*self.words("start", "bind"))
        agent = int(self.line_in("began"))
        self.kill(runner)
        self.release()
        self.until(lambda: not is_alive(agent), "the agent's end")
        self.assertExits(self.do("stop", "base"), 78, "bind")

    def test_competing_and_killed_runners_never_break_the_stack(self):
        chance = random.Random(os.environ.get("OCFKIT_SEED", "1"))
        self.write("base.stop", '[ ! -e "$S" ] || [ ! -e "$T/bind.state" ] || touch "$T/broken"')
        self.write("base.start", '[ -e "$S" ] || [ ! -e "$T/bind.state" ] || touch "$T/broken"')
        for _ in range(40):
            runners = [self.spawn(*self.words(chance.choice(["start", "start", "stop"]), name,
                                              *chance.choice([[], ["--cascade"]])))
                       for name in chance.choices(["base", "bind", "top"], k=4)]
            time.sleep(chance.random() * 0.03)
            self.kill(runners.pop())
            for runner in runners:
                self.assertIn(runner.wait(60), (0, 78), runner.said())
        for name in "top", "bind", "base":
            self.do("monitor", name)  # waits for an orphaned agent
        self.assertFalse((self.folder / "broken").exists())
        self.assertEqual(sorted(one["name"] for one in self.report("ps")["instances"]), self.running())

    def test_records_are_private_and_secrets_stay_out_of_output(self):
        self.start("base")
        secret = "two words%20\nand a line"
        self.assertExits(self.do("start", "bind", f"password={secret}"), 0)
        for path in (self.run_folder / "instances").rglob("*"):
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)
        self.assertEqual(self.report("ps")["instances"][1]["parameters"]["password"], "******")
        self.write("bind.stop", 'printf %s "$OCF_RESKEY_password" | tee "$T/got" >&2')
        done = self.do("stop", "base", "--cascade")
        self.assertExits(done, 0, "******")
        self.assertNotIn("two words", done.stderr)
        self.assertEqual((self.folder / "got").read_text(), secret)

    def test_a_record_in_a_later_format_is_respected(self):
        self.start("bind")
        (record,) = self.records()
        record.write_text("ocfkit-instance 2\nend\n")
        self.assertExits(self.do("start", "base"), 78, "later format")
        self.assertExits(self.do("start", "apart"), 0)
        self.assertExits(self.do("start", "base", "--force"), 0)

    def test_a_caller_with_another_agent_root_can_still_ask(self):
        self.start("base", "bind")
        (self.folder / "bind.state").unlink()
        listed = json.loads(self.ocf_run("ps", "--json", OCF_ROOT="/nowhere").stdout)
        self.assertEqual([one["name"] for one in listed["instances"]], ["base"])

    def test_ps(self):
        self.assertEqual(self.ocf_run("ps").stdout, "")
        self.start("base", "bind", "nested", "top", "replica", "apart")
        self.do("promote", "replica")
        self.write("nested.state", "1\n")
        (self.folder / "apart.state").unlink()
        self.assertEqual(self.ocf_run("ps").stdout.splitlines(), [
            "base  ocf:test:layer  running  place /v",
            "|- bind  ocf:test:layer  running  place /b",
            "|  `- top  ocf:test:layer  running  place /b/top",
            "`- nested  ocf:test:layer  failed  place /v/sub",
            "replica  ocf:test:layer  promoted  place /r"])
        self.assertEqual(self.report("ps")["instances"][3], {
            "name": "top", "agent": "ocf:test:layer", "state": "running", "identity": ["place /b/top"],
            "parameters": {"at": "/b/top", "disk": "one"}, "lowers": [1]})
