"""One node, for tests that are to pass on both stores."""

import json
import shutil

from ha.daemons import DaemonCase
from ha.on_etcd import EtcdCase


class OnSqlite(DaemonCase):
    def start_node(self, *words):
        self.start("--node", "solo", *words)
        self.await_master()

    def run_node(self, text, *words):
        """Returns once every service is as requested."""
        self.configure(text)
        self.start_node(*words)
        self.said("apply", "ha.toml", "--wait")

    def lose_store(self):
        (self.folder / "store/store.db").unlink()

    def json(self, *words):
        return json.loads(self.said(*words, "--json"))

    def event_texts(self, *words):
        return [event["text"] for event in self.json("events", *words)["events"]]


class OnEtcd(EtcdCase, OnSqlite):
    CLUSTER = '[cluster]\nnodes = ["solo"]\nfence_timeout = "10s"\n'

    def setUp(self):
        super().setUp()
        self.open_etcd()

    def open_etcd(self):
        self.etcd = self.start_etcd()
        self.until(lambda: self.ha("events").returncode == 0, "etcd")

    def lose_store(self):
        self.etcd.kill()
        self.etcd.wait()
        shutil.rmtree(self.folder / "etcd")
        self.open_etcd()
