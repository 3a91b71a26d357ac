"""A quick sample of the differential test, and proof that it can fail."""

import collections
import xml.etree.ElementTree as ET

from support import Case, needs
from support.linting import cib

from .compare import FALSE_ALARM, HARMED, MENDED, MISS, SAFE, UNSAFE, compare, fix, lint, mend, shrink
from .generator import generate
from .judge import Transition, breach

SAMPLE = [f"sample-{number}" for number in range(32)]


def blind_to_order(text):
    return lint(text) - {"stack-order"}


@needs("crm_simulate")
class Sample(Case):
    def first(self, wanted, linter):
        for text in map(generate, SAMPLE):
            if linter(text) != lint(text):
                outcome, scene = compare(text, self.folder, linter)
                if outcome == wanted:
                    return text, scene
        return self.fail(f"the sample shows no {wanted}")

    def test_the_scheduler_agrees(self):
        found = collections.defaultdict(list)
        for name in SAMPLE:
            outcome, scene = compare(generate(name), self.folder)
            found[outcome].append(f"{name}: {scene}")
            if outcome == UNSAFE:
                outcome, harm = mend(generate(name), self.folder)
                found[outcome].append(f"{name}: {harm}")
        self.assertEqual(found[MISS], [])
        self.assertEqual(found[FALSE_ALARM], [])
        self.assertEqual(found[HARMED], [])
        self.assertGreaterEqual(min(len(found[kind]) for kind in (SAFE, UNSAFE, MENDED)), len(SAMPLE) // 6)

    def test_a_fix_that_stops_a_resource_is_harm(self):
        def fix_and_ban(text, folder):
            bans = "".join(f'<rsc_location id="ban-{node}" rsc="app" node="{node}" score="-INFINITY"/>'
                           for node in ("alpha", "beta"))
            return fix(text, folder).replace("</constraints>", bans + "</constraints>")

        unfenced = '<cluster_property_set id="p"><nvpair id="s" name="stonith-enabled" value="false"/>' \
            '<nvpair id="q" name="no-quorum-policy" value="ignore"/></cluster_property_set>'
        text = cib().replace("<crm_config/>", f"<crm_config>{unfenced}</crm_config>")
        self.assertEqual(mend(text, self.folder, fix_and_ban), (HARMED, "no longer starts: app"))

    def test_a_blind_linter_has_a_miss_that_shrinks(self):
        text, scene = self.first(MISS, blind_to_order)
        smaller = shrink(text, scene, self.folder, blind_to_order)
        self.assertLess(len(smaller), len(text))
        self.assertEqual(compare(smaller, self.folder, blind_to_order)[0], MISS)

    def test_a_linter_that_rejects_all_has_a_false_alarm(self):
        _, scene = self.first(FALSE_ALARM, lambda text: lint(text) | {"stack-order"})
        self.assertIsNone(scene)


class Judge(Case):
    def cold_start(self, upper_waits_for):
        """Lower's start is action 1, and is listed first. Action 2 is a pseudo-action that waits for it."""
        def synapse(action, awaited):
            inputs = f'<trigger><event id="{awaited}"/></trigger>' if awaited else ""
            return f"<synapse><action_set>{action}</action_set><inputs>{inputs}</inputs></synapse>"

        start = '<rsc_op id="{}" operation="start" on_node="n1"><primitive id="{}"/></rsc_op>'.format
        graph = (synapse(start(1, "lower"), None) + synapse('<pseudo_event id="2"/>', 1) +
                 synapse(start(3, "upper"), upper_waits_for))
        after = {("lower", "n1"): "Started", ("upper", "n1"): "Started"}
        return breach({}, Transition(ET.fromstring(f"<graph>{graph}</graph>")), after, False)

    def test_a_lucky_sequence_is_a_breach(self):
        self.assertEqual(self.cold_start(None), "upper's start on n1 does not wait for lower's start")

    def test_a_path_through_other_actions_is_enough(self):
        self.assertIsNone(self.cold_start(2))
