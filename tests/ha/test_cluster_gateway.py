"""The stock ping agent as a clone, and a rule that requires what it sets."""

import base64

from ha.rigging import ClusterCase, cluster, settings


class Gateway(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=10, services=settings.STACK + settings.PING)

    def await_scores(self, wanted):
        def scores():
            answers = [self.rig.etcdctl("get", f"/ocfkit/ha/default/records/report/{node}")
                       for node in settings.NODES]
            return [f'"pingd":"{wanted}"' in base64.b64decode(answer["kvs"][0]["value"]).decode()
                    for answer in answers if answer]
        self.rig.until(lambda: scores() == [True] * 3, f"every node to report pingd={wanted}")

    def test_a_service_leaves_a_node_that_has_lost_it(self):
        self.await_scores(1)
        active = self.rig.settle()
        lost, heir = cluster.others(active)
        self.rig.lose_gateway(lost, active)
        self.rig.await_write(heir)
        self.assertEqual(self.rig.settle(), heir)

    def test_nothing_stops_if_every_node_loses_it(self):
        self.await_scores(1)
        active, starts = self.rig.settle(), len(self.rig.runs())
        self.rig.lose_gateway(*settings.NODES)
        self.await_scores(0)
        self.rig.await_heartbeats(24)  # longer than `dampen`
        self.assertEqual((self.rig.await_write(*settings.NODES).node, len(self.rig.runs())), (active, starts))
