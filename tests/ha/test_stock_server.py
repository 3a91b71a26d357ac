"""A mount, an address and the real nginx, of whose needs no parameter tells."""

from ha import test_stock_stack
from ha.one_node import resource
from support import STOCK_AGENTS, needs

NGINX = """user root;
pid /run/nginx.pid;
error_log {disk}/data/error.log;
events {{}}
http {{ access_log off; server {{ listen 192.0.2.10:8080; return 200 served; }} }}
"""
FETCH = """ip link set lo up; python3 -c 'import http.client as c
web = c.HTTPConnection("192.0.2.10", 8080)
web.request("GET", "/")
print(web.getresponse().read().decode())'"""


@needs("nginx", STOCK_AGENTS / "heartbeat/nginx")
class StockServer(test_stock_stack.StockCase):
    def test_it_starts_last_and_stops_first(self):
        witness = test_stock_stack.WITNESS.format(folder=self.folder, agent=STOCK_AGENTS / "heartbeat/nginx")
        self.write("ocf/resource.d/heartbeat/nginx", witness, 0o755)
        self.shell("mount -t tmpfs state /var/lib/nginx; mount -t tmpfs logs /var/log/nginx")
        configuration = self.write("nginx.conf", NGINX.format(disk=self.disk))
        self.bring_up(
            resource("site.web", "ocf:heartbeat:nginx", "", "10s", configfile=configuration)
            + resource("site.address", "ocf:heartbeat:IPaddr2", "", "10s", ip="192.0.2.10", nic="test0",
                       cidr_netmask=24)
            + resource("site.data", test_stock_stack.FILESYSTEM, "", "10s", device="volume", fstype="tmpfs",
                       directory=self.disk / "data", force_unmount="safe"))
        self.assertEqual(self.log()[4:], ["start web", "end of start web"])
        self.assertEqual(self.shell(FETCH), "served\n")
        self.assertTrue(self.shell(f"ls {self.disk}/data/error.log"))
        self.said("stop", "site", "--wait")
        self.assertEqual(self.log()[:2], ["stop web", "end of stop web"])
