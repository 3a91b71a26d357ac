"""Our own agents, and harmless stock ones, through their life cycles."""

from run.harness import RunCase
from support import STOCK_AGENTS, needs

MARKER = "ocf:ocfkit:marker"
REPLICA = "ocf:ocfkit:replica"


class AgentCase(RunCase):
    def walk(self, agent, parameter, steps):
        """Steps are written action:status."""
        for number, step in enumerate(steps.split()):
            action, status = step.split(":")
            done = self.ocf_run(agent, action, *parameter)
            self.assertEqual(done.returncode, int(status), f"step {number}, {step}: {done.stderr}")


class Ours(AgentCase):
    def test_marker(self):
        file = self.folder / "a b"
        words = [f"file={file}", "delay=0.01"]
        self.walk(MARKER, words, "validate-all:0 monitor:7 stop:0 start:0 start:0 monitor:0 reload-agent:0")
        self.assertTrue(file.exists())
        self.walk(MARKER, words, "promote:3 stop:0 stop:0 monitor:7")
        self.assertFalse(file.exists())

    def test_replica(self):
        words = [f"directory={self.folder}/r"]
        self.walk(REPLICA, words, "validate-all:0 monitor:7 promote:7 demote:7 start:0 start:0 monitor:0")
        self.assertFalse((self.folder / "r/data").exists())
        self.walk(REPLICA, words, "promote:0 promote:0 monitor:8 notify:0 demote:0 demote:0 monitor:0 "
                                  "promote:0 stop:0 stop:0 monitor:7 start:0 monitor:0 reload:3")
        self.assertTrue((self.folder / "r/data").is_dir())

    def test_failures_give_a_reason(self):
        for words, code, reason in [
                ([MARKER, "start"], 6, "absolute path"), ([MARKER, "validate-all", "file=x"], 6, "absolute"),
                ([MARKER, "validate-all", "file=/x", "delay=1.2.3"], 6, "number of seconds"),
                ([MARKER, "start", f"file={self.folder}/no/x"], 1, "cannot create"),
                ([REPLICA, "start", "directory=r"], 6, "absolute path"),
                ([REPLICA, "start", f"directory={self.folder}/no/r"], 1, "cannot create")]:
            with self.subTest(words):
                report = self.report(*words)
                self.assertEqual(report["exit_code"], code)
                self.assertIn(reason, report["exit_reason"])

    def test_they_declare_their_own_profiles(self):
        for agent in (MARKER, REPLICA):
            self.assertEqual(self.report("describe", agent)["profile_from"], "the agent's own declaration")


@needs(STOCK_AGENTS / "heartbeat/Dummy", STOCK_AGENTS / "heartbeat/symlink")
class Stock(AgentCase):
    def setUp(self):
        super().setUp()
        del self.env["OCF_ROOT"]

    def test_start_and_stop_meet_without_a_name(self):
        self.walk("ocf:heartbeat:Dummy", [], "monitor:7 start:0 monitor:0 stop:0 monitor:7")

    def test_a_link_keeps_its_name_once_it_exists(self):
        words = [f"link={self.folder}/link", f"target={self.folder}"]
        names = {self.report("ocf:heartbeat:symlink", action, *words)["name"] for action in ("start", "stop")}
        self.assertEqual(len(names), 1)
        self.assertFalse((self.folder / "link").is_symlink())

    def test_a_trace_keeps_the_exit_reason_and_no_secret(self):
        library = '. $OCF_FUNCTIONS_DIR/ocf-shellfuncs; ocf_exit_reason "no $OCF_RESKEY_password"; exit 6'
        for shell in ("sh", "bash"):
            with self.subTest(shell):
                agent = self.agent(shell, shell=f"/bin/{shell}")
                report = self.report("--trace", agent, "start", f"script={library}",
                                     "password=c0rrect h'0rse", API_TOKEN="inh3rited",
                                     OCF_ROOT=str(self.folder / "ocf"),
                                     OCF_FUNCTIONS_DIR="/usr/lib/ocf/lib/heartbeat")
                self.assertEqual((report["exit_code"], report["exit_reason"]), (6, "no ******"))
                self.assertIn(" exit 6", report["trace"])
                self.assertIn("API_TOKEN=******", report["trace"])
                self.assertNotRegex(str(report), "c0rrect|0rse|inh3rited")
