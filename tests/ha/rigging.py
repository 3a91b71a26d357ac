"""What the tests on the three-node rig share."""

import contextlib
import dataclasses
import sys
import unittest

from support import SOURCE

sys.path.insert(0, str(SOURCE))

from rig import cluster, faults, figures, observer, outages, room, settings  # noqa: E402

__all__ = ["ClusterCase", "cluster", "faults", "figures", "observer", "outages", "room", "settings"]


class ClusterCase(unittest.TestCase):
    """The tests of a class share one rig. Each begins with a whole cluster, and must end with one."""

    SETTINGS = settings.Settings(fence_timeout=5)
    MAY_RAISE_PRIORITY = True  # other tests keep the machine busy
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        if reason := room.obstacle():
            raise unittest.SkipTest(reason)
        cls.stack = contextlib.ExitStack()
        cls.addClassCleanup(cls.stack.close)
        cls.rig = None

    def setUp(self):
        # A rig that a test has left broken is replaced.
        self.rig, type(self).rig = self.rig, None
        if not self.rig:
            self.stack.close()
            raises = self.MAY_RAISE_PRIORITY and room.may_raise_priority()
            chosen = dataclasses.replace(self.SETTINGS, raises_priority=raises)
            self.rig = self.stack.enter_context(cluster.running(chosen))
        self.active = self.rig.await_write(*settings.NODES).node

    def tearDown(self):
        self.rig.repair()
        self.rig.settle()
        self.judge()
        type(self).rig = self.rig

    def judge(self):
        if overlaps := self.rig.overlaps():
            raise self.rig.failure(f"overlaps: {overlaps}")

    def inject(self, fault, node):
        faults.inject(self.rig, fault, node)

    def evict(self, fault):
        """Strikes the active node, and gives the one that takes over."""
        self.inject(fault, self.active)
        return self.rig.await_write(*cluster.others(self.active)).node
