"""The peers' channel: its address, its key, and what strangers can send to it."""

import random

from ha.daemons import DaemonCase
from ha.on_etcd import EtcdCase
from ha.one_node import layer
from ha.peers import RECORDS, PeersCase, free_udp_port, udp_socket
from run.harness import PATIENCE

BASE = layer("app.base", "/srv")
BOTH = ["a-on-n1", "b-on-n2"]


class Channel(PeersCase):
    def assertOutlivesTheStore(self):
        self.etcd.kill()
        self.await_long_outage()
        self.assertEqual([self.metric(node, "runs_on_promises") for node in self.members], [1, 1])
        self.assertEqual(self.marks(), BOTH)

    def test_peers_of_two_address_families_take_up_a_new_key(self):
        self.found_cluster(n2=f"[::1]:{free_udp_port('::1')}")
        first = self.record("peer-key")["secret"]
        self.etcdctl("del", RECORDS + "peer-key")
        self.until(lambda: self.etcdctl("get", RECORDS + "peer-key"), "a new key")
        second = self.record("peer-key")["secret"]
        self.assertNotEqual(first, second)
        self.said("backup", "saved")
        shown = [self.said("status", "--json"), self.said("events"), self.members["n1"].said(),
                 (self.folder / "saved").read_text(errors="replace")]
        self.assertFalse([text for text in shown if first in text or second in text])
        self.assertEqual((self.folder / "n1/peers").stat().st_mode & 0o777, 0o600)
        self.assertOutlivesTheStore()

    def test_garbage_forgeries_and_replays_are_counted_and_stop_nothing(self):
        self.found_cluster()
        letters = self.tap("n1").seen
        self.assertNotIn(b"token", b"".join(letters))
        self.etcd.kill()
        chance, stranger = random.Random(1), udp_socket()
        self.addCleanup(stranger.close)

        def flood():
            for _ in range(500):
                forged = bytearray(chance.choice(letters[:-1]))
                for at in chance.randrange(12, 20), chance.randrange(20, len(forged)):
                    forged[at] ^= 1 << chance.randrange(8)
                for datagram in (chance.randbytes(chance.choice([0, 1, 11, 40, 200, 1400, 9000])), forged,
                                 chance.choice(letters[:-1]), letters[0][:chance.randrange(12, 60)]):
                    stranger.sendto(datagram, ("127.0.0.1", self.ports["n1"]))
            stranger.sendto(letters[0], ("127.0.0.1", self.ports["n2"]))
            return self.metric("n1", "heartbeat_age_seconds") > 4
        self.until(flood, "a long outage")
        self.assertEqual(self.marks(), BOTH)
        self.assertLessEqual(self.datagrams("n1", "accepted"), 2 * len(letters))
        for outcome in "filtered", "forged", "replayed":
            self.assertGreater(self.datagrams("n1", outcome), 400, outcome)
        self.assertGreater(self.datagrams("n2", "forged"), 0)
        self.assertEqual(self.members["n1"].said().count("is forged"), 1)
        stranger.setblocking(False)
        self.assertRaises(BlockingIOError, stranger.recv, 1)

    def test_a_replayed_query_amplifies_nothing_and_shows_nothing(self):
        self.found_cluster()
        tap = self.tap("n1")
        tap.is_open = False
        self.until(lambda: self.status_on("n2") and max(map(len, tap.seen)) > 1000, "a query")
        query = max(tap.seen, key=len)
        with udp_socket() as stranger:
            stranger.settimeout(PATIENCE)
            stranger.sendto(query, ("127.0.0.1", self.ports["n1"]))
            reply = stranger.recv(65536)
            stranger.sendto(query, ("127.0.0.1", self.ports["n1"]))
            self.until(lambda: self.datagrams("n1", "replayed") > 0, "the second copy to be dropped")
        self.assertLess(len(reply), len(query))
        self.assertNotIn(b"format", reply)

    def test_a_restarted_daemon_takes_no_letter_that_was_for_the_last(self):
        self.found_cluster()
        tap = self.tap("n1")
        old = list(tap.seen)
        self.kill(self.members["n2"])
        self.kill(self.members["n1"])
        self.peer("n1")
        self.await_metric("member", 1, ["n1"])
        for letter in old:
            tap.socket.sendto(letter, ("127.0.0.1", self.ports["n1"]))
        self.until(lambda: self.datagrams("n1", "replayed") == len(old), "the replays")
        self.assertEqual(self.datagrams("n1", "accepted"), 0)


class Address(EtcdCase):
    CLUSTER = '[cluster]\nnodes = ["n1"]\n'

    def test_what_peers_could_not_send_to_is_refused(self):
        self.configure(BASE)
        for address in ("0.0.0.0:7390", "[::]:7390", "[::ffff:0.0.0.0]:7390", "224.0.0.1:7390", ":7390", "n1",
                        "n1:0", "n1:65536", "::1:7390", "[n1]:7390", "127.0.0.256:7390", "a b:1", "*:1"):
            with self.subTest(address):
                self.assertExits(self.ha("run", "ha.toml", "--node", "n1", "--peer-address", address), 2,
                                 "--peer-address", address)

    def test_a_busy_port_ends_a_first_start_but_no_restart(self):
        self.start_etcd()
        self.configure(BASE)
        with udp_socket() as holder:
            flags = "--node", "n1", "--peer-address", f"127.0.0.1:{holder.getsockname()[1]}"
            self.assertExits(self.ha("run", "ha.toml", *flags), 1, "cannot hear the peers on", "in use")
            self.serve(BASE, "--node", "n1")
            self.await_running("app.base")
            self.assertEqual(self.etcdctl("get", RECORDS + "peer-key"), "")
            self.kill(self.daemon)
            self.serve(BASE, *flags)
            self.await_monitor("app.base")
        self.until(lambda: "n1 runs without the peers' channel" in self.said("status"), "a warning")
        self.assertNotIn("peer_address", self.etcdctl("get", RECORDS + "session/n1"))


class LoneNode(DaemonCase):
    def test_it_opens_no_port(self):
        with udp_socket() as holder:
            self.serve(BASE, "--peer-address", f"127.0.0.1:{holder.getsockname()[1]}")
            self.await_running("app.base")
        self.assertIn("--peer-address is not used", self.daemon.said())
