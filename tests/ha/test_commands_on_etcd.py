"""The client against a real etcd: what it believes, and what it does when an answer is lost."""

import http.client
import http.server
import json
import signal
import subprocess
import threading

from ha.daemons import free_port
from ha.one_node import OneNodeCase, layer, rows
from run.layers import LAYER
from support import needs

STACK = layer("app.top", "/srv/top") + layer("app.base", "/srv")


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
class EtcdCase(OneNodeCase):
    def setUp(self):
        super().setUp()
        self.port, peer_port = free_port(), free_port()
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


class OnEtcd(EtcdCase):
    CLUSTER = '[cluster]\nnodes = ["solo", "spare"]\nfence_timeout = "12s"\n'

    def setUp(self):
        super().setUp()
        self.configure(STACK)
        self.spawn_daemon("--node", "solo")
        self.until(lambda: "spare is missing" in self.ha("status").stdout, "the roll call")
        self.said("confirm-down", "spare")
        self.await_master()
        self.said("apply", "ha.toml", "--wait")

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


class Explain(EtcdCase):
    """A node can take a service only if the manager would place it there."""

    CLUSTER = '[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "12s"\n'
    DATA = "[service.data]\npromotable = true\n" + layer("data.copy", "/data")
    PAIR = layer("a.one", "/a") + layer("b.one", "/b")

    def start_nodes(self, text, hooks=()):
        """Each node's agents work in a folder of its own, with the hooks named NODE/RESOURCE.ACTION."""
        agent = self.folder / "ocf/resource.d/test/layer"
        agent.write_text(agent.read_text().replace(LAYER, "T=$T/$HOST\n" + LAYER))
        for name, script in dict(hooks).items():
            self.write(name, script)
        self.configure(text)
        for node in "n1", "n2":
            self.write(f"{node}/log", "")
            self.env.update(HOST=node, OCF_RUN_DIR=str(self.folder / f"run-{node}"))
            self.spawn_daemon("--node", node, "--state-dir", f"store-{node}")
        self.await_master()
        self.until(lambda: all(node["state"] == "online" for node in self.status()["nodes"]), "both nodes")

    def assertNodes(self, service, *beginnings):
        table = self.said("explain", service).partition("Which node can take it:\n")[2].partition("\n\n")[0]
        found = [row[:len(beginning)] for row, beginning in zip(rows(table), beginnings)]
        self.assertEqual(found, list(beginnings), table)

    def test_no_copy_has_a_promotion_score(self):
        self.start_nodes(self.DATA)
        self.await_service("data", cause="no-promotable-copy")
        unfit = "cannot its copy of data has no promotion score"
        self.assertNodes("data", f"n1 {unfit}", f"n2 {unfit}")

    def test_a_copy_that_is_starting_or_has_failed(self):
        self.start_nodes(self.DATA.replace("true\n", 'true\nstate = "stopped"\n', 1),
                         {"n1/data.copy.started": "crm_master -l reboot -v 5",
                          "n2/data.copy.start": "pause go; exit 6"})
        self.said("start", "data")
        self.await_service("data", cause="copies-starting")
        waiting = "cannot copies of data are still starting"
        self.assertNodes("data", f"n1 {waiting}", f"n2 {waiting}")
        self.write("n2/go", "")
        self.await_service("data", running=True)
        self.assertNodes("data", "n1 has it", "n2 cannot no copy of data can run there")

    def test_a_copy_that_does_not_run_yet(self):
        self.start_nodes(self.DATA, {"n1/data.copy.started": "crm_master -l reboot -v 5"})
        self.await_service("data", running=True)
        copy = {"node": "n2", "role": "running"}
        self.until(lambda: copy in self.service("data")["copies"], "the second copy")
        self.write("n2/data.copy.start", "pause go")
        (self.folder / "n2/data.copy.state").unlink()
        self.until(lambda: copy not in self.service("data")["copies"], "a loss")
        self.assertNodes("data", "n1 has it", "n2 cannot its copy of data is behind")

    def test_an_apart_partner_that_is_ignored(self):
        self.start_nodes(self.PAIR + '[rule.r]\nservices = ["a", "b"]\naffinity = "apart"\n')
        # The one whose probes end first gets n1.
        on = {self.await_service(name, running=True)["node"]: name for name in ("a", "b")}
        self.said("ignore", on["n2"], "--wait")
        self.assertNodes(on["n1"], "n1 has it",
                         f"n2 cannot {on['n2']}, which must be apart from it, is there")

    def test_a_node_that_the_configuration_has_dropped(self):
        self.start_nodes(one := layer("a.one", "/a"))
        self.await_service("a", running=True)
        self.said("apply", self.write("less.toml", self.CLUSTER.replace(', "n2"', "") + one))
        self.assertNodes("a", "n1 has it", "n2 cannot the configuration does not list it")
