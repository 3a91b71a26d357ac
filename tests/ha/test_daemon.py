"""`ocf-ha run` on one node: its start, its end, and what it tells the world."""

import fcntl
import json
import os
import signal
import socket
import urllib.error
from pathlib import Path
from resource import RLIMIT_FSIZE, prlimit

from ha.daemons import DaemonCase, fetch, free_port, metrics
from ha.one_node import OCF_HA, layer, resource
from run.harness import PATIENCE, is_alive
from support import OCF_RUN, SOURCE, needs

BASE = layer("app.base", "/srv")
STACK = layer("app.top", "/srv/top") + BASE
SIDE = layer("side.only", "/opt")
BOTH = ("app.base", "app.top")


class Start(DaemonCase):
    def test_what_cannot_be_used_is_refused(self):
        self.write("several.toml", '[cluster]\nnodes = ["n1", "n2"]\n' + BASE)
        self.write("unsafe.toml", BASE + layer("twin.base", "/srv"))
        self.write("broken.toml", "[service.app\n")
        self.write("plain.toml", BASE)
        self.write("open/file", "").parent.chmod(0o777)
        etcd = ["--etcd", f"http://127.0.0.1:{free_port()}"]
        for words, status, phrase in [
                (["absent.toml"], 2, "absent.toml"),
                (["broken.toml"], 2, "broken.toml:1"),
                (["unsafe.toml"], 1, "duplicate-instance"),
                (["several.toml"], 1, "several nodes need a shared store. Give --etcd"),
                (["several.toml", "--node", "n3", *etcd], 1, "lists n1 and n2, and not this node, n3"),
                (["plain.toml", *etcd], 1, "lists no nodes"),
                (["several.toml", "--node", "n1", "--watchdog", "plain.toml", *etcd], 1, "is neither"),
                (["plain.toml", "--node", "a b"], 2, "cannot be a node's name"),
                (["plain.toml", "--metrics", "9664"], 2, "needs a numeric address and a port"),
                (["plain.toml", "--state-dir", "open"], 1, "other users may write to it")]:
            with self.subTest(words=words):
                self.assertExits(self.ha("run", *words), status, phrase)
        self.assertEqual(self.log(), [])

    def test_one_daemon_for_each_state_folder(self):
        self.serve(BASE)
        self.assertExits(self.ha("run", "ha.toml"), 1, f"a daemon (pid {self.daemon.pid}) already runs")
        self.await_running("app.base")

    def test_an_edited_file_counts(self):
        self.serve(BASE)
        self.await_running("app.base")
        self.terminate()
        self.serve(BASE + SIDE)
        self.await_log("ha.toml is stored as configuration 2")
        self.await_running("app.base", "side.only")
        self.assertEqual(self.log(), ["start app.base", "start side.only"])

    def test_a_restart_never_undoes_an_apply(self):
        self.serve(BASE)
        self.apply(STACK, "--wait")
        for text in (BASE, BASE + SIDE):
            self.terminate()
            self.serve(text)
            self.await_log("the stored configuration 2 counts, and not ha.toml")
            self.await_monitor("app.top")
        self.assertEqual(self.log(), ["start app.base", "start app.top"])

    def test_a_restart_never_undoes_a_rollback(self):
        self.serve(BASE)
        self.apply(STACK, "--wait")
        self.apply(BASE, "--wait")
        self.terminate()
        self.serve(STACK)
        self.await_log("the stored configuration 3 counts, and not ha.toml")

    def test_a_host_that_cannot_start_agents_fails_no_service(self):
        self.configure(STACK)
        reading, writing = os.pipe()  # the limit would hit a log file too
        self.start(stderr=writing)
        os.close(writing)
        with open(reading) as log:
            self.await_running(*BOTH)
            self.await_service("app", running=True)
            self.log()
            limits = prlimit(self.daemon.pid, RLIMIT_FSIZE)
            prlimit(self.daemon.pid, RLIMIT_FSIZE, (0, limits[1]))
            line = next(line for line in log if "agents cannot be started" in line or "app: " in line
                        and " gave " in line)
            self.assertIn("services run on", line)
            prlimit(self.daemon.pid, RLIMIT_FSIZE, limits)
            self.await_monitor("app.top")
        self.assertEqual(self.log(), [])

    def test_what_changed_while_it_was_down_stops_by_its_old_parameters(self):
        self.serve(STACK + SIDE)
        self.await_running(*BOTH, "side.only")
        self.kill(self.daemon)
        self.log()
        self.write("app.base.stop", 'echo "$OCF_RESKEY_disk" >"$T/stopped-with"')
        self.serve(STACK.replace(BASE, layer("app.base", "/srv", disk="second")))
        self.assertEqual(self.line_in("stopped-with"), "first")
        self.await_running(*BOTH)
        done = self.log()
        done.remove("stop side.only")
        self.assertEqual(done, ["stop app.top", "stop app.base", "start app.base", "start app.top"])

    def test_lost_applied_configurations_are_an_error(self):
        remembered = self.folder / "store/remembered"
        for damage, phrase in [(lambda text: text[:-9], "that this node last ran is lost"),
                               (lambda text: text.replace("agent =", "agnet ="), "no longer validates")]:
            self.serve(BASE)
            self.await_monitor("app.base")
            self.terminate()
            self.assertEqual(remembered.stat().st_mode & 0o777, 0o600)
            remembered.write_text(damage(remembered.read_text()))
            self.serve(BASE)
            self.await_log(phrase)
            self.await_monitor("app.base")
            self.terminate()
        self.assertEqual(self.log(), ["start app.base"])

    def test_a_stored_configuration_that_this_node_cannot_use_stops_nothing(self):
        self.write("site/layer.xml", (
            '<stackable version="1" agents="ocf:test:layer"><parameter name="disk"/>'
            '<identity kind="disk" of="disk" scope="node"/></stackable>'))
        self.serve(BASE, "--profiles", "site")
        self.await_running("app.base")
        self.apply(SIDE + layer("other.only", "/var"), "--profiles", self.write("none/.keep", "").parent)
        self.await_log("this node cannot use configuration 2: the configuration has 1 error")
        self.await_monitor("app.base")
        self.kill(self.daemon)
        self.serve(BASE, "--profiles", "site")
        self.await_monitor("app.base")
        self.assertEqual(self.log(), ["start app.base"])


class End(DaemonCase):
    def test_sigterm_leaves_the_services_unless_told_otherwise(self):
        self.serve(STACK)
        self.await_running(*BOTH)
        self.daemon.send_signal(signal.SIGHUP)
        self.terminate()
        self.serve(STACK, "--on-exit", "stop")
        self.await_monitor("app.top")
        self.assertEqual(self.log(), ["start app.base", "start app.top"])
        self.terminate()
        self.assertEqual(self.log(), ["stop app.top", "stop app.base"])

    def test_agents_and_their_services_outlive_an_interrupted_daemon(self):
        self.write("app.base.start", 'pause never >/dev/null & echo $! $$ >"$T/pids"; pause go; echo alive')
        self.serve(BASE)
        service, agent = map(int, self.line_in("pids").split())
        os.killpg(self.daemon.pid, signal.SIGINT)
        self.await_log("Interrupt again")
        os.killpg(self.daemon.pid, signal.SIGINT)
        self.assertEnds(self.daemon, 1)
        self.assertTrue(is_alive(agent))
        self.release()
        self.until(lambda: self.running() == ["app.base"], "the agent to finish")
        self.assertTrue(is_alive(service))


class Agents(DaemonCase):
    def test_an_agent_gets_a_clean_start(self):
        self.write("app.base.start", 'sleep 60 </dev/null >/dev/null 2>&1 & echo $! >"$T/pid"')
        self.write("app.base.started",
                   'grep ^Sig /proc/self/status >"$T/signals"; env >"$T/env"; echo >"$T/done"')
        self.serve(layer("app.base", "/srv", 'timeout = { start = "77s" }\nmeta = { my-own = "x" }'),
                   "--metrics", f"127.0.0.1:{free_port()}", NOTIFY_SOCKET=str(self.folder / "notify"))
        service = int(self.line_in("pid"))
        self.addCleanup(os.kill, service, signal.SIGKILL)
        self.until(lambda: Path(f"/proc/{service}/comm").read_text() == "sleep\n", "the service")
        self.until(lambda: sorted(os.listdir(f"/proc/{service}/fd")) == ["0", "1", "2"], "three files")
        self.line_in("done")
        signals = dict(line.split() for line in self.line_in("signals").splitlines())
        self.assertEqual((int(signals["SigBlk:"], 16), int(signals["SigIgn:"], 16) & 0x7fffffff), (0, 0))
        variables = self.line_in("env").splitlines()
        for expected in ("timeout=77000", "my_own=x", "on_node=solo"):
            self.assertIn(f"OCF_RESKEY_CRM_meta_{expected}", variables)
        self.assertFalse([line for line in variables if line.startswith("NOTIFY_SOCKET")])

    def test_failures_are_explained_without_secrets(self):
        self.write("app.base.start", 'echo "ocf-exit-reason:$OCF_RESKEY_password is wrong" >&2; exit 1')
        self.write("side.only.start", "pause never")
        self.serve(layer("app.base", "/srv", password="hunter2") + resource("gone.one", "ocf:test:absent")
                   + layer("side.only", "/opt", 'timeout = { start = "100ms" }'))
        for phrase in ("****** is wrong", "timed out after 100ms", "no such agent"):
            self.await_log(phrase)
        self.assertRegex(self.daemon.said(), r"gone: .*\b5\b.*no such agent")
        self.assertNotIn("hunter2", self.daemon.said())

    def test_the_guard_protects_a_stack_from_others_and_never_blocks_the_daemon(self):
        self.serve(STACK)
        self.await_running(*BOTH)
        stop = self.call(OCF_RUN, "--name", "app.base", self.layer, "stop", "at=/srv", "disk=first")
        self.assertExits(stop, 78, "app.top")
        self.assertExits(self.call(OCF_RUN, "--name", "stray", self.layer, "start", "at=/srv/x", "disk=x"), 0)
        self.log()
        self.write("app.base.state", "1\n")
        self.until(lambda: "start app.top" in (self.folder / "log").read_text(), "the repair")
        self.assertEqual(self.log(), ["stop app.top", "stop app.base", "start app.base", "start app.top"])


class Telling(DaemonCase):
    def test_readiness(self):
        for name in (str(self.folder / "notify"), f"@{self.folder}"):
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
                manager.bind(name.replace("@", "\0"))
                manager.settimeout(PATIENCE)
                self.configure(BASE)
                self.start(NOTIFY_SOCKET=name)
                self.assertRegex(manager.recv(999), b"^READY=1\nSTATUS=")
                self.assertEqual(self.status()["configuration"], 1)
                self.terminate()
                manager.setblocking(False)
                while (message := manager.recv(999)) != b"STOPPING=1":
                    self.assertRegex(message, b"^STATUS=")

    @needs("systemd-analyze")
    def test_the_unit_is_sound(self):
        del self.env["SYSTEMD_UNIT_PATH"]  # it needs the targets that systemd ships
        unit = (SOURCE / "packaging/systemd/ocf-ha.service").read_text().replace("/usr/bin/ocf-ha", OCF_HA)
        done = self.call("systemd-analyze", "verify", "--man=no", self.write("ocf-ha.service", unit))
        self.assertExits(done, 0)
        self.assertNotIn("ocf-ha.service", done.stderr)

    def test_the_log_has_times_or_the_journals_priorities(self):
        self.serve(BASE)
        self.assertRegex(self.daemon.said(),
                         r"(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} info    ha.toml is stored")
        self.terminate()
        with (self.folder / "journal").open("w") as journal:
            facts = os.fstat(journal.fileno())
            self.start(stderr=journal, JOURNAL_STREAM=f"{facts.st_dev}:{facts.st_ino}")
        self.assertRegex(self.line_in("journal"), r"(?m)^<6>ha.toml is the same")

    def test_a_log_that_nobody_reads_holds_nothing_up(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        self.configure(BASE)
        self.start(stderr=writer)
        self.await_running("app.base")
        with open(f"/proc/self/fd/{writer}", "wb", buffering=0) as filler:
            fcntl.fcntl(filler, fcntl.F_SETFL, os.O_NONBLOCK)
            while filler.write(b"x"):
                pass
        self.apply(SIDE, "--wait")
        self.await_running("side.only")
        self.terminate()

    def test_the_history_outlasts_restarts_and_is_bounded(self):
        def texts():
            return [event["text"] for event in json.loads(self.said("events", "--json"))["events"]]
        first = "ha.toml is stored as configuration 1"
        self.serve(BASE)
        self.terminate()
        self.serve(BASE)
        self.until(lambda: "ha.toml is the same as the stored configuration 1" in texts(), "the history")
        self.assertEqual(texts().count(first), 1)
        self.apply("".join(f'[service.s{n}]\nstate = "stopped"\n' + layer(f"s{n}.r", f"/{n}")
                           for n in range(301)))
        self.until(lambda: first not in texts(), "the oldest event to go")
        self.assertEqual(len(texts()), 300 + 1)  # the client's own event

    def test_metrics(self):
        port = free_port()
        self.write("side.only.start", "exit 6")
        self.serve(STACK + SIDE, "--metrics", f"127.0.0.1:{port}")
        for _ in range(40):
            slow = socket.create_connection(("127.0.0.1", port))
            self.addCleanup(slow.close)
            slow.send(b"GET /met")
        expected = {"master": 1, "member": 1, "configuration_version": 1, 'services{state="started"}': 1,
                    'services{state="error"}': 1, 'services{state="fence"}': 0, 'nodes{state="online"}': 1,
                    'actions_total{action="start"}': 3, 'action_failures_total{action="start"}': 1,
                    'action_failures_total{action="monitor"}': 0, "fencings_total": 0}
        self.until(lambda: expected.items() <= metrics(port).items(), "the figures")
        self.assertIn("# TYPE ocf_ha_actions_total counter\n", fetch(port))
        with self.assertRaisesRegex(urllib.error.HTTPError, "404"):
            fetch(port, "/other")
        second = self.ha("run", "ha.toml", "--state-dir", "second", "--metrics", f"127.0.0.1:{port}")
        self.assertExits(second, 1, "Address already in use")
