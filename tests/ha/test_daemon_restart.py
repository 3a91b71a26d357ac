"""A daemon that returns to running services does without whatever it can, so that its node is not reset."""

from ha.on_etcd import EtcdCase
from ha.one_node import layer

BASE = layer("app.base", "/srv")
FEED = "feed 2000\n"


class AfterAKill(EtcdCase):
    CLUSTER = '[cluster]\nnodes = ["n1"]\nfence_timeout = "10s"\n'
    FLAGS = "--node", "n1", "--watchdog", "watchdog"

    def setUp(self):
        super().setUp()
        self.start_etcd()
        self.listener = self.listen_as_watchdog()
        self.serve(BASE, *self.FLAGS)
        self.accept(self.listener)
        self.await_service("app", running=True)
        self.until((self.folder / "store/cluster").exists, "the pin")
        self.kill(self.daemon)

    def carries_on(self):
        self.start(*self.FLAGS)
        self.assertEqual(self.accept(self.listener).readline(), FEED)
        self.await_monitor("app.base")
        self.assertEqual(self.log(), ["start app.base"])
        self.assertNotIn("holds this node's name", self.daemon.said())

    def test_a_file_that_cannot_be_used_gives_a_standing_warning(self):
        for text in "[service.half-typed\n", BASE + layer("other.base", "/srv"):
            self.configure(text)
            self.start(*self.FLAGS)
            self.assertEqual(self.accept(self.listener).readline(), FEED)
            self.until(lambda: "its file could not be used" in self.said("status"), "the warning")
            self.kill(self.daemon)
        (self.folder / "store/applied.toml").rename(self.folder / "ha.toml")
        self.carries_on()
        self.assertNotIn("could not be used", self.said("status"))

    def test_a_file_that_is_gone(self):
        (self.folder / "ha.toml").unlink()
        self.carries_on()

    def test_every_file_of_the_state_folder_is_damaged(self):
        for path in (self.folder / "store").iterdir():
            if path.is_file():
                path.write_bytes(b"\0garbage")
        self.carries_on()
        self.assertIn("warning", self.daemon.said())

    def test_one_that_cannot_start_parks_the_session_and_disarms(self):
        self.etcdctl("put", "/ocfkit/ha/default/records/ledger", "1 plain\ngarbage")
        self.assertExits(self.ha("run", "ha.toml", *self.FLAGS), 1, "the watchdog is disarmed")
        self.assertEqual(list(self.accept(self.listener))[-1], "disarm\n")
        self.assertIn('"parked"', self.etcdctl("get", "/ocfkit/ha/default/records/session/n1"))
        self.assertEqual(self.running(), ["app.base"])
