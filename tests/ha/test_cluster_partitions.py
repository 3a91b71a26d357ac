"""A node that is cut off stops cleanly, and rejoins with no reset and no operator."""

from ha.rigging import ClusterCase, settings


class Partitions(ClusterCase):
    # The stock agents must have time to stop on a busy machine.
    SETTINGS = settings.Settings(fence_timeout=10, is_traced=True)

    def assertRejoins(self, fault):
        earlier, resets = len(self.rig.steps()), self.rig.resets([self.active])
        heir = self.evict(fault)
        self.assertTrue(self.rig.is_on(self.active), self.rig.read(f"{self.active}/ocf-ha.log"))
        self.assertEqual(self.rig.holdings(self.active), [])
        stopped = [step.resource for step in self.rig.steps()[earlier:]
                   if (step.node, step.action, step.status) == (self.active, "stop", 0)]
        self.assertEqual(stopped[0], "files.writer")
        self.assertLess(stopped.index("files.export"), stopped.index("files.data"))

        self.rig.heal()
        self.assertEqual(self.rig.settle(), heir)
        self.assertEqual(self.rig.resets([self.active]), resets)
        self.assertEqual(self.rig.exits(self.active, "ocf-ha"), [])

    def test_a_full_partition(self):
        self.assertRejoins("partition")
        self.rig.move_to(self.active)

    def test_a_master_that_can_send_but_hears_nothing(self):
        if self.active != self.rig.master():
            self.active = self.rig.master()
            self.rig.move_to(self.active)
        self.assertRejoins("deafen")

    def test_a_node_that_hears_but_cannot_send(self):
        self.assertRejoins("mute")
