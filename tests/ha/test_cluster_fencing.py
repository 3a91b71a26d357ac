"""The ways to know that a node is down, and what happens without any."""

import time

from ha.rigging import ClusterCase, cluster, settings


class BrokenFencing(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=5, has_watchdog=False, is_unfenced=True)

    def tearDown(self):
        pass

    def test_the_observer_catches_the_overlap(self):
        self.assertEqual(self.rig.overlaps(), [])
        self.inject("pause", self.active)
        earlier, later = self.rig.until(self.rig.overlaps, "an overlap")[0]
        self.assertEqual(earlier.node, self.active)
        self.assertNotEqual(later.node, self.active)


class NoFencing(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=5, has_watchdog=False)

    def test_nothing_is_taken_over_until_an_operator_confirms(self):
        self.inject("pause", self.active)
        self.rig.until(lambda: "confirm-down" in (self.rig.service().get("remedy") or ""), "the remedy")
        time.sleep(self.SETTINGS.fence_timeout)
        for words in ["status"], ["explain", settings.SERVICE]:
            self.assertIn(f"confirm-down {self.active}", self.rig.command(*words))
        self.assertEqual(self.rig.await_write(*settings.NODES).node, self.active)
        self.assertEqual([self.rig.holdings(node) for node in cluster.others(self.active)], [[], []])

        self.rig.power_off(self.active)
        self.rig.command("confirm-down", self.active)
        self.rig.await_write(*cluster.others(self.active))


class FenceAgent(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=5, has_watchdog=False, has_fence_agent=True)

    def test_it_powers_a_silent_node_off(self):
        self.evict("pause")
        self.assertFalse(self.rig.is_on(self.active))


class FenceAfter(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=60, has_fence_agent=True, fence_after=2)

    def test_a_node_that_nobody_hears_is_fenced_long_before_it_is_overdue(self):
        began = cluster.now()
        self.evict("partition")
        self.assertFalse(self.rig.is_on(self.active))
        self.assertLess(cluster.now() - began, self.SETTINGS.fence_timeout * 2 / 5)
