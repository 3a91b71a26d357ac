"""What a daemon with a watchdog asks of its host, and what it tells systemd. No real watchdog is opened."""

import fcntl
import os
import re
import socket
import termios
from pathlib import Path

from ha.on_etcd import EtcdCase
from ha.test_daemon_etcd import BASE
from run.harness import PATIENCE
from support import SOURCE, needs

UNPRIVILEGED = ["unshare", "--map-root-user", "prlimit", "--rtprio=0", "--memlock=65536"]


def unit_setting(section, name):
    text = (SOURCE / "packaging/systemd/ocf-ha.service").read_text()
    return " ".join(re.findall(f"^{name}=(.*)", text.split(f"[{section}]")[1].split("\n[")[0], re.M)).split()


@needs("unshare", "prlimit", "choom")
class Host(EtcdCase):
    CLUSTER = '[cluster]\nnodes = ["n1"]\n'

    def listen(self, name, kind):
        listener = socket.socket(socket.AF_UNIX, kind)
        self.addCleanup(listener.close)
        listener.bind(str(self.folder / name))
        listener.settimeout(PATIENCE)
        return listener

    def serve_watched(self):
        self.start_etcd()
        self.listen("watchdog", socket.SOCK_STREAM).listen()
        self.write("app.base.start", 'cat /proc/self/oom_score_adj >"$T/score"; '
                                     'cut -d" " -f40,41 /proc/self/stat >"$T/policy"')
        self.serve(BASE, "--node", "n1", "--watchdog", "watchdog")
        self.await_running("app.base")
        process = Path(f"/proc/{self.daemon.pid}")
        return {"lock its memory": not re.search(r"VmLck:\s+0 kB", (process / "status").read_text()),
                "real-time priority": os.sched_getscheduler(self.daemon.pid) != os.SCHED_OTHER,
                "OOM killer": (process / "oom_score_adj").read_text() == "-1000\n"}

    def test_it_takes_each_precedence_or_warns_and_agents_have_none(self):
        precedences = self.serve_watched()
        if "libasan" in Path(f"/proc/{self.daemon.pid}/maps").read_text():
            del precedences["lock its memory"]  # ASan's mlockall does nothing, and reports success
        for phrase, has_it in precedences.items():
            self.assertNotEqual(has_it, phrase in self.daemon.said(), phrase)
        self.assertEqual(self.line_in("policy").split(), ["0", "0"])

    def test_it_runs_without_any(self):
        self.prefix = [*UNPRIVILEGED, "choom", "-n", "1000", "--"]
        for phrase, has_it in self.serve_watched().items():
            self.assertFalse(has_it, phrase)
            self.assertIn(phrase, self.daemon.said())
        may_lower = self.call(*self.prefix, "choom", "-n", "0", "--", "true").returncode == 0
        self.assertEqual(int(self.line_in("score")), 0 if may_lower else 1000)

    def test_a_busy_watchdog_fails_the_start_for_good(self):
        self.start_etcd()
        controller, device = os.openpty()
        self.addCleanup(os.close, controller)
        self.addCleanup(os.close, device)
        fcntl.ioctl(device, termios.TIOCEXCL)  # only the host's own root could now open it again
        self.prefix = UNPRIVILEGED
        systemd = self.listen("notify", socket.SOCK_DGRAM)
        self.configure(BASE)
        self.start("--node", "n1", "--watchdog", os.ttyname(device), INVOCATION_ID="1",
                   NOTIFY_SOCKET=systemd.getsockname())
        while "RuntimeWatchdogSec=off" not in (message := systemd.recv(999).decode()):
            self.assertNotIn("READY", message)
        self.assertEnds(self.daemon, int(*unit_setting("Service", "RestartPreventExitStatus")))
        self.assertRegex(self.daemon.said(), "is held by .*RuntimeWatchdogSec=off")
        self.assertEqual(self.log(), [])

    def test_the_start_is_extended_while_etcd_is_away(self):
        systemd = self.listen("notify", socket.SOCK_DGRAM)
        self.configure(BASE)
        self.start("--node", "n1", NOTIFY_SOCKET=systemd.getsockname())
        extensions = 0
        while extensions < 2:
            message = systemd.recv(999)
            self.assertNotIn(b"READY", message)
            extensions += message == b"EXTEND_TIMEOUT_USEC=90000000"
        self.start_etcd()
        while b"READY=1" not in systemd.recv(999):
            pass

    def test_the_unit_stops_before_network_file_systems_go(self):
        for name in "After", "Wants":
            self.assertIn("remote-fs.target", unit_setting("Unit", name))
