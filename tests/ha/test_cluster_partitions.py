"""A node that is cut off stops cleanly, and rejoins with no reset and no operator."""

from ha.rigging import ClusterCase, settings


class Partitions(ClusterCase):
    # The stock agents must have time to stop on a busy machine.
    SETTINGS = settings.Settings(fence_timeout=12, is_traced=True)

    def assertRejoins(self, fault):
        earlier = len(self.rig.steps())
        self.evict(fault)
        self.assertTrue(self.rig.is_on(self.active), self.rig.read(f"{self.active}/ocf-ha.log"))
        self.assertEqual(self.rig.holdings(self.active), [])
        self.rig.heal()
        self.rig.move_to(self.active)

        ended = [(step.resource, step.action) for step in self.rig.steps()[earlier:]
                 if step.node == self.active and step.status == 0]
        mounts = [step for step in ended if step[0] != "files.address"]
        upwards = ["files.data", "files.export", "files.writer"]
        self.assertEqual(mounts, [(name, "stop") for name in reversed(upwards)]
                         + [(name, "start") for name in upwards])
        self.assertEqual(self.rig.resets([self.active]), 0)
        self.assertEqual(self.rig.exits(self.active, "ocf-ha"), [])

    def test_a_full_partition(self):
        self.assertRejoins("partition")

    def test_a_master_that_can_send_but_hears_nothing(self):
        self.active = self.rig.master()
        self.rig.move_to(self.active)
        self.assertRejoins("deafen")

    def test_a_node_that_hears_but_cannot_send(self):
        self.assertRejoins("mute")
