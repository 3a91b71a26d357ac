"""A lone daemon on its own store, and the commands that talk to it."""

import json
import signal
import subprocess
import time

from run.harness import PATIENCE
from run.layers import LayerCase
from support import BUILD

OCF_HA = str(BUILD / "bin/ocf-ha")


def resource(name, agent, more="", interval="200ms", **parameters):
    """The table of SERVICE.RESOURCE."""
    service, own = name.split(".")
    pairs = ", ".join(f"{key} = {json.dumps(str(value))}" for key, value in parameters.items())
    return (f'[service.{service}.resource.{own}]\nagent = "{agent}"\nparams = {{ {pairs} }}\n'
            f'monitor_interval = "{interval}"\n{more}\n')


def layer(name, at, more="", disk="first", **parameters):
    return resource(name, "ocf:test:layer", more, at=at, disk=disk, **parameters)


def rows(text):
    """Each line, with its columns' padding removed."""
    return [" ".join(line.split()) for line in text.splitlines()]


class OneNodeCase(LayerCase):
    CLUSTER = '[cluster]\nnodes = ["solo"]\n'

    def setUp(self):
        super().setUp()
        self.env = {name: value for name, value in self.env.items() if not name.startswith("OCF_HA_")}
        self.env["OCF_HA_STATE_DIR"] = str(self.folder / "store")
        self.prefix = []

    def until(self, condition, what):
        """Most conditions here run a program, so they are tried less often."""
        try:
            return super().until(lambda: condition() or time.sleep(0.1), what)
        except AssertionError as failure:
            for log in sorted([*self.folder.glob("log-*"), *self.folder.glob("daemon.log")]):
                failure.add_note("\n".join([log.name, *log.read_text(errors="replace").splitlines()[-15:]]))
            raise

    def configure(self, text):
        return self.write("ha.toml", self.CLUSTER + text).name

    def ha(self, *words, **options):
        return self.call(*self.prefix, OCF_HA, *words, **options)

    def said(self, *words, status=0, **options):
        done = self.ha(*words, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def apply(self, text, *words, **options):
        return rows(self.said("apply", self.configure(text), *words, **options))

    def status(self):
        return json.loads(self.said("status", "--json"))

    def service(self, name):
        (found,) = (service for service in self.status()["services"] if service["name"] == name)
        return found

    def await_service(self, name, **expected):
        def is_so():
            self.assertIsNone(self.daemon.poll(), self.daemon_log())
            found = self.service(name)
            return found if all(found[key] == value for key, value in expected.items()) else None
        return self.until(is_so, f"{name} to be {expected}")

    def daemon_log(self):
        return (self.folder / "daemon.log").read_text(errors="replace")

    def spawn_daemon(self, *words):
        noting_pid = ["sh", "-c", 'echo $$ >daemon.pid; exec "$@"', "sh"]
        with (self.folder / "daemon.log").open("a") as log:
            self.daemon = subprocess.Popen(
                [*self.prefix, *noting_pid, OCF_HA, "run", "ha.toml", *words],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.env, cwd=self.folder)
        self.addCleanup(self.daemon.wait)
        self.addCleanup(self.daemon.kill)

    def launch(self, *words):
        """Starts the daemon on the last configuration, and returns once it is master."""
        self.spawn_daemon(*words)
        self.await_master()

    def await_master(self):
        def is_master():
            self.assertIsNone(self.daemon.poll(), self.daemon_log())
            done = self.ha("status", "--json")
            return done.returncode == 0 and json.loads(done.stdout)["master"]
        self.until(is_master, "a master")

    def bring_up(self, text, *words):
        """Returns once every service is as requested."""
        self.configure(text)
        self.launch(*words)
        self.said("apply", "ha.toml", "--wait")

    def send(self, number):
        self.assertExits(self.call(*self.prefix, "sh", "-c", f"kill -{int(number)} $(cat daemon.pid)"), 0)

    def end_daemon(self, number=signal.SIGKILL):
        self.send(number)
        return self.daemon.wait(PATIENCE)
