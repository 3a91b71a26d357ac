"""The client against a real etcd: what it believes, and what it does when an answer is lost."""

import http.client
import http.server
import json
import signal
import socket
import subprocess
import threading

from ha.one_node import OneNodeCase, layer
from support import needs

STACK = layer("app.top", "/srv/top") + layer("app.base", "/srv")


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [held.getsockname()[1] for held in sockets]
    for held in sockets:
        held.close()
    return ports


class Forgetful(http.server.BaseHTTPRequestHandler):
    """Passes requests on to etcd, but hangs up on watches, and on each write once that is done."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/watch"):
            return
        etcd = http.client.HTTPConnection("127.0.0.1", self.server.etcd_port)
        etcd.request("POST", self.path, body)
        response = etcd.getresponse()
        answer = response.read()
        etcd.close()
        if b"request_put" in body:
            self.server.lost += 1
            return
        self.send_response(response.status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *words):
        pass


@needs("etcd")
class OnEtcd(OneNodeCase):
    CLUSTER = '[cluster]\nnodes = ["solo", "spare"]\nfence_timeout = "12s"\n'

    def setUp(self):
        super().setUp()
        self.port, peer_port = free_ports(2)
        url, peer = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{peer_port}"
        etcd = subprocess.Popen(
            ["etcd", "--data-dir", self.folder / "etcd", "--listen-client-urls", url,
             "--advertise-client-urls", url, "--listen-peer-urls", peer,
             "--initial-advertise-peer-urls", peer, "--initial-cluster", f"default={peer}"],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(etcd.wait)
        self.addCleanup(etcd.kill)
        self.env.update(OCF_HA_ETCD=url, OCF_HA_CLUSTER="blue")
        self.until(lambda: self.ha("status").returncode == 0, "etcd")
        self.bring_up(STACK, "--node", "solo")

    def test_only_heartbeats_show_that_a_daemon_runs(self):
        status = self.status()
        self.assertEqual([(node["name"], node["heard"], node["why"]) for node in status["nodes"]],
                         [("solo", True, None), ("spare", False, "its daemon has never joined")])
        self.assertIn("no fencing for solo", status["warnings"][0]["why"])
        self.assertTrue(status["services"][0]["running"])
        self.assertRegex(self.said("explain", "app"), r"spare +cannot +its daemon is not heard")
        self.assertExits(self.ha("migrate", "app", "spare"), 1, "spare")
        self.assertExits(self.ha("maintenance", "on"), 2, "solo and spare")
        self.assertExits(self.ha("apply", self.write("lone.toml", STACK)), 1, "lists no nodes")
        self.assertEqual(json.loads(self.said("status", "--json", "--cluster", "green"))["services"], [])

        self.end_daemon(signal.SIGKILL)
        status = self.status()
        self.assertEqual((status["master"], status["nodes"][0]["why"]), (None, "its heartbeats have stopped"))
        self.assertEqual([(found["running"], found["cause"]) for found in status["services"]],
                         [(False, "no-daemon")])

    def test_a_write_whose_answer_is_lost_happens_once(self):
        proxy = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Forgetful)
        proxy.etcd_port, proxy.lost = self.port, 0
        threading.Thread(target=proxy.serve_forever).start()
        self.addCleanup(proxy.server_close)
        self.addCleanup(proxy.shutdown)
        through = ["--etcd", f"http://127.0.0.1:{proxy.server_port}"]

        self.assertEqual(self.apply("# a remark\n" + STACK, *through)[-1], "Configuration 2 is stored.")
        self.assertEqual(self.status()["configuration"], 2)
        self.assertGreater(lost := proxy.lost, 0)
        # A second one would be refused.
        self.assertIn("HA disarms", self.said("disarm", "freeze", *through))
        self.assertGreater(proxy.lost, lost)
