"""Two daemons with a peers' channel, on one etcd on the loopback."""

import json
import socket
import threading

from ha.daemons import free_port, metrics
from ha.on_etcd import TwoMembersCase
from ha.one_node import OCF_HA

RECORDS = "/ocfkit/ha/default/records/"


def udp_socket(host="127.0.0.1"):
    found = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    found.bind((host, 0))
    return found


def free_udp_port(host="127.0.0.1"):
    with udp_socket(host) as holder:
        return holder.getsockname()[1]


class Tap:
    """Passes datagrams on to a port while it is open, and keeps them."""

    def __init__(self, port):
        self.socket, self.port, self.seen, self.is_open = udp_socket(), port, [], True
        threading.Thread(target=self.relay, daemon=True).start()

    def relay(self):
        while True:
            self.seen.append(self.socket.recv(65536))
            if self.is_open:
                self.socket.sendto(self.seen[-1], ("127.0.0.1", self.port))


class PeersCase(TwoMembersCase):
    CLUSTER = '[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "6s"\n'

    def setUp(self):
        super().setUp()
        self.members = {}
        self.ports = {node: free_udp_port() for node in ("n1", "n2")}
        self.metrics_ports = {node: free_port() for node in ("n1", "n2")}

    def peer(self, node, address=None):
        self.members[node] = self.member(node, "--peer-address", address or f"127.0.0.1:{self.ports[node]}",
                                         "--metrics", f"127.0.0.1:{self.metrics_ports[node]}")

    def found_cluster(self, more="", etcd_flags=(), **addresses):
        """`a` runs on n1, and `b` on n2."""
        self.etcd = self.start_etcd(*etcd_flags)
        self.configure(self.marked("a", "n1") + self.marked("b", "n2") + more)
        for node in self.ports:
            self.peer(node, address=addresses.get(node))
        self.await_metric("vouchers", 1)
        for service, node in ("a", "n1"), ("b", "n2"):
            self.until(lambda: f"{service}-on-{node}" in self.marks()
                       or self.ha("relocate", service, node, "--wait") and False, f"{service} on {node}")

    def metric(self, node, name):
        try:
            return metrics(self.metrics_ports[node]).get(name)
        except OSError:
            return None

    def datagrams(self, node, outcome):
        return self.metric(node, f'peer_datagrams_total{{outcome="{outcome}"}}')

    def await_metric(self, name, value, nodes=("n1", "n2")):
        self.until(lambda: all(self.metric(node, name) == value for node in nodes), f"{name} to be {value}")

    def await_long_outage(self):
        """Returns when nodes without promises would have given up."""
        self.until(lambda: all(self.metric(node, "heartbeat_age_seconds") > 4 for node in self.members),
                   "a long outage")

    def record(self, key):
        return json.loads(self.etcdctl("get", "--print-value-only", RECORDS + key).split("\n")[1])

    def tap(self, node):
        """Has the other node send through a tap."""
        tap = Tap(self.ports[node])
        address = f"127.0.0.1:{tap.socket.getsockname()[1]}"
        session = {**self.record(f"session/{node}"), "peer_address": address}
        self.etcdctl("put", f"{RECORDS}session/{node}", "1 plain\n" + json.dumps(session))
        self.until(lambda: len(tap.seen) > 2, "letters")
        return tap

    def on(self, node, *words, **options):
        """A command as on that node, with no flags for the store."""
        return self.call("env", "-u", "OCF_HA_ETCD", f"OCF_HA_STATE_DIR={self.folder / node}", OCF_HA, *words,
                         **options)

    def status_on(self, node):
        done = self.on(node, "status", "--json")
        self.assertExits(done, 0)
        return json.loads(done.stdout)
