"""What ocf-run prints for people and for programs."""

import re

from run.harness import SCRIPTED, RunCase
from support import SOURCE

MANUAL = SOURCE / "docs/reference/ocf-run.md"


class Words(RunCase):
    def test_output_is_live(self):
        runner = self.hold(before="echo early; echo also >&2")
        self.until(lambda: sorted(runner.said().split()) == ["also", "early"], "the agent's output")

    def test_the_result_line(self):
        done = self.ocf_run(SCRIPTED, "start", "script=printf 'ocf-exit-reason:no \\033disk' >&2; exit 5")
        self.assertRegex(done.stderr.splitlines()[-1],
                         rf"^ocf-run: {SCRIPTED} start: not installed "
                         r"\(5, OCF_ERR_INSTALLED\) in [\d.]+m?s: no \\\w+disk$")
        self.assertExits(self.ocf_run(SCRIPTED, "monitor"), 0, "monitor: running (0")
        self.assertExits(self.ocf_run(SCRIPTED, "start", "script=exit 42"), 42, "not an OCF code")

    def test_metadata_is_printed_alone(self):
        done = self.ocf_run(SCRIPTED, "meta-data")
        self.assertEqual((done.stdout[:5], done.stdout[-18:], done.stderr),
                         ("<?xml", "</resource-agent>\n", ""))

    def test_wrong_usage(self):
        start = [SCRIPTED, "start", "script=echo ran"]
        for words, phrase in [
                ([], "name an agent"), ([SCRIPTED], "an action"), ([SCRIPTED, "key=1"], "an action"),
                ([*start, "key"], "parameter 2 is not"), ([*start, "=1"], "NAME=VALUE"),
                ([*start, "key=1", "key=2"], "given twice"), ([*start, "--timeout"], "needs DURATION"),
                ([*start, "--timeout", "soon"], "needs a duration"),
                ([*start, "--timeout", "0"], "above zero"),
                ([*start, "--meta", "timeout=soon"], "needs milliseconds"),
                ([*start, "--meta", "interval=-1"], "needs milliseconds"),
                ([*start, "--check-level", "deep"], "needs a number"),
                ([*start, "--json=1"], "takes no value"),
                ([*start, "--profiles", "absent"], "absent"), (["list", "x"], "no arguments"),
                (["describe"], "one agent")]:
            with self.subTest(words):
                done = self.ocf_run(*words)
                self.assertExits(done, 64, phrase)
                self.assertEqual(done.stdout, "")

    def test_did_you_mean(self):
        for words, status, meant in [
                (["ocf:test:scirpted", "start"], 5, SCRIPTED), (["ocf:tset:scripted", "start"], 5, SCRIPTED),
                (["scripted", "start"], 64, SCRIPTED), (["describe", "ocf:test:scriptd"], 5, SCRIPTED),
                ([SCRIPTED, "start", "colur=blue"], 64, "colour"), (["descibe", SCRIPTED], 64, "describe"),
                ([SCRIPTED, "start", "--allow-unknown", "colur=blue"], 0, "colour"),
                ([SCRIPTED, "monitr", "script=exit 3"], 3, "monitor"), (["--timeuot", "1"], 64, "--timeout")]:
            with self.subTest(words):
                self.assertExits(self.ocf_run(*words), status, f"did you mean '{meant}'?")

    def test_an_unknown_parameter_that_resembles_none_is_passed_on(self):
        done = self.ocf_run(SCRIPTED, "start", "script=echo $OCF_RESKEY_altitude", "altitude=3")
        self.assertExits(done, 0, "warning: the agent has no parameter 'altitude'")
        self.assertEqual(done.stdout, "3\n")

    def test_list(self):
        self.program(".hidden", "")
        self.program("notes", "", 0o644)
        (self.folder / "ocf/resource.d/test/linked").symlink_to("scripted")
        names = self.ocf_run("list").stdout.split()
        self.assertEqual([name for name in names if ":test:" in name], ["ocf:test:linked", SCRIPTED])
        self.assertIn("ocf:ocfkit:marker", names)
        self.assertEqual(self.report("list"), {"agents": names})

    def test_describe(self):
        text = self.ocf_run("describe", "ocf:ocfkit:replica").stdout
        for pattern in [r"directory +Directory \(path, required\)",
                        r"monitor +time-out 20s, every 10s, Promoted",
                        r"is +data-directory: directory", r"provides +path: data \(while promoted\)"]:
            self.assertRegex(text, pattern)
        report = self.report("describe", SCRIPTED)
        self.assertEqual([(entry["name"], entry["default"]) for entry in report["parameters"]],
                         [("key", None), ("script", None), ("colour", "red"), ("password", None)])
        self.assertEqual(report["actions"][3], {"name": "monitor", "timeout_ms": 94000, "interval_ms": 60000,
                                                "depth": 10, "role": None})

    def test_describe_knows_agents_that_are_not_installed(self):
        self.assertEqual(self.report("describe", "ocf:heartbeat:IPaddr2")["metadata_from"], "the catalogue")

    def test_a_dry_run_shows_what_a_real_one_gets(self):
        words = [SCRIPTED, "start", "key=1", 'script=env -0; : >"$T/ran"', "--meta", "clone-max=2"]
        text = self.ocf_run("--dry-run", *words).stdout
        self.assertRegex(text, rf"(?s)Identity:\n  {SCRIPTED} key=1\n.*Lock keys:.*  OCF_RESKEY_key=1\n")
        plan = self.report("--dry-run", *words)
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(plan["lock_keys"], [{"key": f"{SCRIPTED} key=1", "subtree": False, "shared": False}])
        seen = self.report(*words)["stdout"].split("\0")
        self.assertLessEqual({f"{name}={value}" for name, value in plan["environment"].items()}, set(seen))

    def test_the_default_name_follows_the_identity(self):
        start, stop, other = (self.report(SCRIPTED, *words.split())["name"]
                              for words in ["start key=1", "stop colour=blue key=1", "start key=2"])
        self.assertEqual(start, stop)
        self.assertNotEqual(start, other)

    def test_an_agent_that_ignores_the_trace_is_pointed_out(self):
        self.assertExits(self.ocf_run("--trace", SCRIPTED, "start", "script=printf unfinished >&2"), 0,
                         "unfinished\nocf-run: the agent wrote no trace")

    def test_the_manual_names_every_option_and_json_key(self):
        names = set(re.findall(r"--[a-z-]+", self.ocf_run("--help").stdout))
        description = self.report("describe", SCRIPTED)
        plan = self.report("--dry-run", SCRIPTED, "start")
        names.update(self.script(":"), plan, plan["lock_keys"][0], description, description["parameters"][0],
                     description["actions"][0], self.report("list"))
        manual = MANUAL.read_text()
        self.assertEqual([name for name in names if not re.search(f"`{name}[` ]", manual)], [])


class Secrets(RunCase):
    SECRET = "c0rrect h'orse"

    def test_a_secret_comes_from_a_file_or_standard_input(self):
        check = f'[ "$OCF_RESKEY_colour" = "{self.SECRET}" ] && ! grep -q "c0rr[e]ct h" /proc/$PPID/cmdline'
        self.write("check", check)
        for content in ["{}", "{}\n", "\ufeff{}\r\n"]:
            self.write("secret", content.format(self.SECRET))
            self.assertEqual(self.script(". $T/check", "--secret", "colour=secret")["exit_code"], 0)
        self.assertEqual(self.script(". $T/check", "--secret", "colour=-", stdin=self.SECRET)["exit_code"], 0)

    def test_unusable_secrets(self):
        for name, content, phrase in [("empty", "\n", "empty"), ("huge", "x" * 70000, "limit"),
                                      ("binary", "a\0b", "NUL"), ("absent", None, "No such file")]:
            if content:
                self.write(name, content)
            self.assertExits(self.ocf_run(SCRIPTED, "start", "--secret", f"password={name}"), 64, phrase)

    def test_secrets_are_in_no_output(self):
        self.write("secret", self.SECRET)
        self.write("blab", """env; env >&2; printf %s c0rr; sleep 0.02; echo "ect h'orse"
                              echo "ocf-exit-reason:$OCF_RESKEY_key$OCF_RESKEY_password" >&2""")
        for given in [["--secret", "key=secret"], [f"password={self.SECRET}"],
                      [f'key=user=me,password="{self.SECRET}"']]:
            for mode in [[], ["--json"], ["--dry-run"], ["--dry-run", "--json"]]:
                with self.subTest(given=given, mode=mode):
                    done = self.ocf_run(SCRIPTED, "start", "script=. $T/blab", *given, *mode)
                    self.assertExits(done, 0)
                    self.assertIn("******", done.stdout)
                    self.assertNotIn("c0rrect", done.stdout + done.stderr)

    def test_a_secret_that_is_the_lock_key_is_neither_shown_nor_stored(self):
        self.write("secret", "c0rrect\thorse")
        self.hold("--secret", "key=secret")
        done = self.ocf_run("--wait", "50ms", SCRIPTED, "stop", "--secret", "key=secret")
        self.assertExits(done, 75, "key=******")
        self.assertNotIn("c0rrect", done.stderr + self.claims()[0].read_text())
        self.assertExits(self.ocf_run("--no-wait", SCRIPTED, "stop", "key=c0rrect\thorse"), 75)

    def test_half_a_password_is_not_quoted_back(self):
        done = self.ocf_run(SCRIPTED, "start", "password=two", "c0rrect")
        self.assertExits(done, 64)
        self.assertNotIn("c0rrect", done.stderr)

    def test_a_secret_that_the_cut_of_an_exit_reason_divides(self):
        for padding in 4080, 4090, 4095:
            script = f'printf "ocf-exit-reason:%0{padding}d%s\\n" 1 "$OCF_RESKEY_password" >&2'
            reason = self.script(script, f"password={self.SECRET}")["exit_reason"]
            self.assertRegex(reason, r"^0+1\**$")

    def test_a_secret_with_blanks_at_the_end_of_an_exit_reason(self):
        report = self.script('echo "ocf-exit-reason:no $OCF_RESKEY_password" >&2', "password=c0rrect ")
        self.assertEqual(report["exit_reason"], "no ******")

    def test_a_secret_in_the_wrong_place_is_not_quoted_back(self):
        word = "password=c0rrect"
        for words in [[SCRIPTED, "start", "--secret", word], [SCRIPTED, "start", f"--secret={word}"],
                      [SCRIPTED, "start", "--secret", "c0rrect=="], ["test", SCRIPTED, "--secret", word],
                      [SCRIPTED, "start", "--timeout", word], [SCRIPTED, "start", f"--check-level={word}"],
                      [SCRIPTED, "start", "-pc0rrect"], [SCRIPTED, "start", f"--{word}"], [word, "start"],
                      ["--json", word, "start"], ["describe", word], ["guard", word],
                      ["test", SCRIPTED, "--rounds", word], ["--config", "any", "one", word]]:
            with self.subTest(words):
                done = self.ocf_run(*words)
                self.assertExits(done, 64)
                self.assertNotIn("c0rrect", done.stdout + done.stderr)
