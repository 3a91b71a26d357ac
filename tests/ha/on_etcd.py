"""Daemons whose store is an etcd on the loopback."""

import os
import socket
import subprocess

from ha.daemons import DaemonCase, free_port
from ha.one_node import resource
from run.harness import PATIENCE, SCRIPTED
from support import needs


def new_url():
    return f"http://127.0.0.1:{free_port()}"


@needs("etcd")
class EtcdCase(DaemonCase):
    def setUp(self):
        super().setUp()
        self.env["OCF_HA_ETCD"] = new_url()

    def start_etcd(self, *flags, data="etcd", clients=None, peers=None):
        clients, peers = clients or self.env["OCF_HA_ETCD"], peers or new_url()
        with (self.folder / f"log-of-{data}").open("a") as log:
            etcd = subprocess.Popen(
                ["etcd", "--data-dir", self.folder / data, "--listen-client-urls", clients,
                 "--advertise-client-urls", clients, "--listen-peer-urls", peers,
                 "--initial-advertise-peer-urls", peers, "--initial-cluster", f"default={peers}",
                 "--heartbeat-interval", "10", "--election-timeout", "100", *flags],
                stdout=log, stderr=log, start_new_session=True)
        self.addCleanup(etcd.wait)
        self.addCleanup(etcd.kill)
        return etcd

    def etcdctl(self, *words):
        return subprocess.run(["etcdctl", "--endpoints", self.env["OCF_HA_ETCD"], *map(str, words)],
                              env={**os.environ, "ETCDCTL_API": "3"}, cwd=self.folder, check=True,
                              capture_output=True, text=True).stdout

    def listen_as_watchdog(self):
        listener = socket.socket(socket.AF_UNIX)
        self.addCleanup(listener.close)
        listener.bind(str(self.folder / "watchdog"))
        listener.listen()
        listener.settimeout(PATIENCE)
        return listener

    def accept(self, listener):
        """The lines of the next daemon that connects."""
        with listener.accept()[0] as connection:
            connection.settimeout(PATIENCE)
            lines = connection.makefile()
        self.addCleanup(lines.close)
        return lines


class TwoMembersCase(EtcdCase):
    """A service made by `marked` is active on a node for as long as the file SERVICE-on-NODE exists."""

    CLUSTER = '[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "10s"\n'
    MARKING = ('F=$T/${OCF_RESOURCE_INSTANCE%.*}-on-$OCF_RESKEY_CRM_meta_on_node; case $1 in '
               'monitor) [ -e "$F" ] || exit 7 ;; stop) rm -f "$F" ;; start) echo >"$F" ;; esac # ')

    def marked(self, name, node):
        return (f'[rule.{name}]\nservices = ["{name}"]\nnodes = ["{node}"]\n'
                f"[service.{name}]\nfailback = false\n"
                + resource(f"{name}.one", SCRIPTED, script=self.MARKING + name))

    def marks(self):
        return sorted(path.name for path in self.folder.glob("*-on-n?"))

    def member(self, node, *words):
        """Starts a node's daemon on the last configuration, and does not wait."""
        return self.start("--node", node, "--state-dir", node, *words,
                          OCF_RUN_DIR=f"{self.folder}/run-{node}")
