"""The stock ping and ethmonitor agents as clones, and a rule that requires what they set."""

import dataclasses
import json

from ha.rigging import ClusterCase, cluster, settings
from support import needs

LINK = """
[service.link]
clone = true

[service.link.resource.monitor]
agent = "ocf:heartbeat:ethmonitor"
params = { interface = "eth1", link_status_only = "true", repeat_count = "1", repeat_interval = "1" }
monitor_interval = "1s"

[rule.linked]
services = ["files"]
require = ["ethmonitor-eth1 > 0"]
dampen = "1s"
"""


class Gateway(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=10, services=settings.STACK + settings.PING)

    def await_everywhere(self, name, value):
        def values():
            listed = json.loads(self.rig.ocf_ha("attribute", "list", "--json").stdout or "{}")
            return [each["value"] for each in listed.get("attributes", []) if each["name"] == name]
        self.rig.until(lambda: values() == [value] * len(settings.NODES), f"{name}={value} on every node")

    def test_a_service_leaves_a_node_that_has_lost_it(self):
        self.await_everywhere("pingd", "1")
        active = self.rig.settle()
        lost, heir = cluster.others(active)
        self.rig.lose_gateway(lost, active)
        self.rig.await_write(heir)
        self.assertEqual(self.rig.settle(), heir)

    def test_nothing_stops_if_every_node_loses_it(self):
        self.await_everywhere("pingd", "1")
        active, starts = self.rig.settle(), len(self.rig.runs())
        self.rig.lose_gateway(*settings.NODES)
        self.await_everywhere("pingd", "0")
        self.rig.await_heartbeats(24)  # longer than `dampen`
        self.assertEqual((self.rig.await_write(*settings.NODES).node, len(self.rig.runs())), (active, starts))

    @needs("arping", "bc")
    def test_a_service_leaves_a_node_whose_link_is_down(self):
        for node in settings.NODES:
            self.rig.run("sh", "-ec", "ip link add eth1 type veth peer name far; ip link set far up; "
                                      "ip link set eth1 up", node=node)
        self.rig.apply(dataclasses.replace(self.rig.settings, services=settings.STACK + LINK))
        self.addCleanup(self.rig.apply, self.rig.settings)
        self.await_everywhere("ethmonitor-eth1", "1")
        active = self.rig.settle()
        self.rig.run("ip", "link", "set", "far", "down", node=active)
        self.rig.await_write(*cluster.others(active))
