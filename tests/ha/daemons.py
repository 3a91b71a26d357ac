"""A daemon that a test starts, watches and signals itself."""

import atexit
import socket
import subprocess
import time
import urllib.request

from ha.one_node import OCF_HA, OneNodeCase
from run.harness import PATIENCE


def free_port():
    """While a socket is bound to it, the kernel gives it to nobody else. A server can still listen there."""
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def fetch(port, path="/metrics"):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=PATIENCE) as answer:
        return answer.read().decode()


def metrics(port):
    lines = (line.rsplit(" ", 1) for line in fetch(port).splitlines() if not line.startswith("#"))
    return {name.removeprefix("ocf_ha_"): float(value) for name, value in lines}


class DaemonCase(OneNodeCase):
    def start(self, *words, stderr=None, **env):
        """Starts a daemon in a session of its own, and does not wait. `said()` gives its log."""
        path = self.folder / f"log-{time.monotonic_ns()}"
        with path.open("w") as log:
            daemon = subprocess.Popen([*self.prefix, OCF_HA, "run", "ha.toml", *map(str, words)],
                                      stdin=subprocess.DEVNULL, stdout=log, stderr=stderr or log,
                                      env={**self.env, **env}, cwd=self.folder, start_new_session=True)
        daemon.said = path.read_text
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.kill)
        self.daemon = daemon
        self.daemon_log = daemon.said
        return daemon

    def await_log(self, phrase, daemon=None):
        daemon = daemon or self.daemon

        def has_said_it():
            has_ended = daemon.poll() is not None
            if phrase in daemon.said():
                return True
            self.assertFalse(has_ended, daemon.said())
            return False
        self.until(has_said_it, phrase)

    def serve(self, text, *words, **env):
        """Starts a daemon on this configuration, and returns once the store holds one."""
        self.configure(text)
        self.start(*words, **env)
        self.await_log(" configuration ")
        return self.daemon

    def await_running(self, *names):
        def is_so():
            self.assertIsNone(self.daemon.poll(), self.daemon.said())
            return self.running() == sorted(names)
        self.until(is_so, f"{names} to run")

    def await_monitor(self, name):
        """Returns after a recurring monitor of the resource has begun."""
        self.write("monitored", "")
        self.write(f"{name}.monitor", '[ "$OCF_RESKEY_CRM_meta_interval" = 0 ] || echo >"$T/monitored"')
        self.line_in("monitored")

    def errors(self):
        return [line.split(None, 3)[3] for line in self.daemon_log().splitlines() if line[24:30] == "error "]

    def terminate(self, daemon=None):
        daemon = daemon or self.daemon
        daemon.terminate()
        self.assertEnds(daemon, 0)
