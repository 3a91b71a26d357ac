"""docs/guides/from-pacemaker.md, played on a real Pacemaker cluster."""

import contextlib
import itertools
import sys
import unittest

from ha.rigging import room, settings
from rig import databases, handover
from support import needs

# A fail-over or a restart takes longer. The client pauses for 20 ms, and a busy machine adds to that.
LONGEST_PAUSE = 3


@needs("pacemakerd", "corosync", "crm")
class Handover(unittest.TestCase):
    maxDiff = None

    def test_there_and_back_without_a_gap(self):
        if reason := databases.obstacle_to("paf"):
            self.skipTest(reason)
        chosen = settings.Settings(raises_priority=room.may_raise_priority())
        with contextlib.closing(handover.HandoverCluster(chosen)) as rig, rig.serving(None):
            try:
                self.play(rig)
            finally:
                print(rig.transcript, rig.attempt("cat", "/tmp/cluster.toml", node="n1").stdout,
                      file=sys.stderr)

    def play(self, rig):
        active = rig.settle()
        before = rig.identities(), rig.changes_by_pacemaker()
        self.assertIn(f"Result of promote operation for postgres on {active}", before[1])
        self.assertEqual(before[0][settings.NODES.index(active)].count("\n"), 6)

        rig.type_in(handover.commands_under("1."))
        rig.start_ocf_ha()
        for step in "23456":
            rig.type_in(handover.commands_under(step + "."))
        self.assertEqual(rig.until(rig.adopted_node, "ocf-ha to run it all", pause=1), active)
        self.assertEqual(rig.pacemakers_view(), "")
        self.check_untouched(rig, before)

        first, *rest = handover.commands_under("The way back")
        rig.type_in([first])
        rig.await_pacemaker()
        rig.type_in(rest)
        self.assertEqual(rig.settle(), active)
        self.assertEqual(rig.status()["services"], [])
        self.check_untouched(rig, before)

        writes = rig.acknowledged()
        pause = max(later.time - earlier.time for earlier, later in itertools.pairwise(writes))
        print(f"{len(writes)} of {writes[-1].number} writes were acknowledged in "
              f"{writes[-1].time - writes[0].time:.0f} s, at most {pause:.2f} s apart", file=sys.stderr)
        self.assertLess(pause, LONGEST_PAUSE)
        self.assertLessEqual({write.number for write in writes}, rig.numbers_on(settings.ADDRESS))
        self.check_a_restart_is_noticed(rig, before)

    def check_untouched(self, rig, before):
        rig.await_acknowledged()
        if changes := rig.changes_by_ocf_ha():
            raise rig.failure(f"ocf-ha did {changes}")
        self.assertEqual((rig.identities(), rig.changes_by_pacemaker()), before)

    def check_a_restart_is_noticed(self, rig, before):
        """It also shows that Pacemaker is in charge again."""
        rig.shell("crm_resource --restart --resource marker", "n1")
        self.assertNotEqual(rig.identities(), before[0])
        self.assertNotEqual(rig.changes_by_pacemaker(), before[1])
