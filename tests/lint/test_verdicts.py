"""Constraint forms whose effect is easy to misjudge, each checked with the linter and with the scheduler."""

from differential.cib import Cib
from differential.compare import STACK_RULES, lint
from differential.plays import Stage
from support import Case, needs

HOLDS, NO_ORDER, NO_PLACE = set(), {"stack-order"}, {"stack-colocation"}


def group(name, *members, **meta):
    return "group", name, members, meta


def clone(member, **meta):
    """The clone of 'x', or of a group 'x', is 'xs'."""
    return "clone", (member if isinstance(member, str) else member[1]) + "s", [member], meta


def order(first, then, **attributes):
    return "rsc_order", (), {"first": first, "then": then, **attributes}


def colocate(dependent, primary, score="INFINITY", **attributes):
    return "rsc_colocation", (), {"rsc": dependent, "with_rsc": primary, "score": score, **attributes}


def ban(name, node):
    return "rsc_location", (), {"rsc": name, "node": node, "score": "-INFINITY"}


def one_set(names, **attributes):
    return names.split(), attributes


def order_sets(*sets):
    return "rsc_order", sets, {}


def colocation_sets(*sets, **attributes):
    return "rsc_colocation", sets, {"score": "INFINITY", **attributes}


PAIR, THREE = ["lower", "upper"], ["lower", "a", "upper"]
ON_CLONE = [clone("lower"), "upper"]
DRBD = clone("lower", promotable="true", notify="true")
ORDERED, COLOCATED = order("lower", "upper"), colocate("upper", "lower")
AFTER_CLONE, WITH_CLONE = order("lowers", "upper"), colocate("upper", "lowers")
AFTER_PROMOTION = order("lowers", "upper", first_action="promote", then_action="start")
WITH_PROMOTED = colocate("upper", "lowers", with_rsc_role="Promoted")
STOPS = order("upper", "lower", first_action="stop", then_action="stop")
WAITING_CLONE = [clone("a"), clone("lower", interleave="true"), "upper"]

# By stack: a description, the verdict, the resources and the constraints. The tag of 'x' is 'x-tag'.
CASES = {"mount": [
    ("an earlier optional order hides a mandatory one", NO_ORDER, PAIR,
     [order("lower", "upper", kind="Optional"), ORDERED, COLOCATED]),
    ("a later one does not", HOLDS, PAIR, [ORDERED, order("lower", "upper", kind="Optional"), COLOCATED]),
    ("an earlier symmetrical order on stop hides it too", NO_ORDER, PAIR, [STOPS, ORDERED, COLOCATED]),
    ("a one-way start and a symmetrical stop", NO_ORDER, PAIR,
     [order("lower", "upper", symmetrical="false"), STOPS, COLOCATED]),
    ("require-all=false on a set of one", NO_ORDER, PAIR,
     [order_sets(one_set("lower", require_all="false"), one_set("upper")), COLOCATED]),
    ("require-all=false on a plain order of primitives", HOLDS, PAIR,
     [order("lower", "upper", require_all="false"), COLOCATED]),
    ("a chain through a clone that can leave the node", NO_ORDER, ["lower", clone("a"), "upper"],
     [order("lower", "as"), order("as", "upper"), COLOCATED]),
    ("a chain through a promotion", NO_ORDER, ["lower", clone("a", promotable="true"), "upper"],
     [order("lower", "as", then_action="promote"),
      order("as", "upper", first_action="promote", then_action="start"), COLOCATED,
      colocate("upper", "as", with_rsc_role="Promoted")]),
    ("a chain into a member and out of its group", NO_ORDER, ["lower", group("g", "a", "b"), "upper"],
     [order("lower", "a"), order("g", "upper"), COLOCATED]),
    ("a chain into the group and out of it", HOLDS, ["lower", group("g", "a", "b"), "upper"],
     [order("lower", "g"), order("g", "upper"), COLOCATED]),
    ("a restart brought to lower by name, and an order from its group", NO_ORDER,
     ["a", group("g", "lower"), "upper"], [order("a", "lower"), order("g", "upper"), COLOCATED]),
    ("and to upper as well", HOLDS, ["a", group("g", "lower"), "upper"],
     [order("a", "lower"), order("g", "upper"), order("a", "upper"), COLOCATED]),
    ("a tag with a tag", NO_PLACE, PAIR, [ORDERED, colocate("upper-tag", "lower-tag")]),
    ("the same tags in sets", HOLDS, PAIR,
     [ORDERED, colocation_sets(*(one_set(f"{name}-tag", sequential="false") for name in PAIR[::-1]))]),
    ("a tag drops node-attribute", HOLDS, PAIR,
     [ORDERED, colocate("upper-tag", "lower", node_attribute="site")]),
    ("a group that is not collocated follows with its first member", HOLDS,
     ["lower", group("g", "upper", "a", collocated="false")], [ORDERED, colocate("g", "lower")]),
    ("and not with a later one", NO_PLACE,
     ["lower", group("g", "a", "upper", collocated="false")], [ORDERED, colocate("g", "lower")]),
    ("nothing follows it", NO_PLACE,
     [group("g", "lower", "a", collocated="false"), "upper"], [ORDERED, colocate("upper", "g")]),
    ("a later member follows alone", NO_PLACE,
     ["lower", group("g", "upper", "a")], [ORDERED, colocate("a", "lower")]),
    ("a listed set", HOLDS, THREE, [ORDERED, colocation_sets(one_set("upper a lower", ordering="listed"))]),
    ("a third that follows both, and that upper waits for", HOLDS, THREE,
     [order("lower", "a"), order("a", "upper"), colocate("a", "lower"), colocate("a", "upper")]),
    ("two primitives with each other", HOLDS, PAIR, [ORDERED, COLOCATED, colocate("lower", "upper")]),
    ("a loop closed by a finite score", NO_PLACE, PAIR,
     [ORDERED, COLOCATED, colocate("lower", "upper", score=100)]),
], "shared": [
    ("an order that names the inside of a clone", NO_ORDER, ON_CLONE, [ORDERED, WITH_CLONE]),
    ("a colocation that does", NO_PLACE, ON_CLONE, [AFTER_CLONE, COLOCATED]),
    ("clone-min in a plain order", NO_ORDER, [clone("lower", clone_min=1), "upper"],
     [AFTER_CLONE, WITH_CLONE]),
    ("clone-min in sets", HOLDS, [clone("lower", clone_min=1), "upper"],
     [order_sets(one_set("lowers"), one_set("upper")), WITH_CLONE]),
    ("a set that leaves sequential out is ordered as a whole", HOLDS, [*ON_CLONE, "a"],
     [order_sets(one_set("lowers"), one_set("a upper")), WITH_CLONE]),
    ("one that writes it out is ordered by its end", NO_ORDER, [*ON_CLONE, "a"],
     [order_sets(one_set("lowers"), one_set("a upper", sequential="true")), WITH_CLONE]),
    ("a clone as primary drops node-attribute", HOLDS, ON_CLONE,
     [AFTER_CLONE, colocate("upper", "lowers", node_attribute="site")]),
    ("a cloned group", HOLDS, [clone(group("g", "lower", "upper"))], []),
    ("a cloned group that is not collocated, as primary", HOLDS,
     [clone(group("g", "lower", "a", collocated="false")), "upper"],
     [order("gs", "upper"), colocate("upper", "gs")]),
    ("an interleaved order on such a group", STACK_RULES,
     [clone("lower", clone_max="1"), clone(group("g", "upper", "a", collocated="false"), interleave="true")],
     [order("lowers", "gs")]),
    ("two clones with each other", NO_PLACE, [clone("lower"), clone("upper")],
     [order("lowers", "uppers"), colocate("uppers", "lowers"), colocate("lowers", "uppers")]),
    ("a primitive and a clone with each other", HOLDS, ON_CLONE,
     [AFTER_CLONE, WITH_CLONE, colocate("lowers", "upper")]),
    ("a lower that an interleaved order can withdraw", NO_PLACE, WAITING_CLONE,
     [order("as", "lowers"), AFTER_CLONE, WITH_CLONE]),
    ("and that is colocated as well", HOLDS, WAITING_CLONE,
     [order("as", "lowers"), colocate("lowers", "as"), AFTER_CLONE, WITH_CLONE]),
    ("a restart that comes to lower copy by copy", NO_ORDER, ["b", *WAITING_CLONE],
     [order("b", "as"), order("as", "lowers"), colocate("lowers", "as"), AFTER_CLONE, WITH_CLONE]),
], "drbd": [
    ("an interleaved order after promotion places", HOLDS, [DRBD, clone("upper", interleave="true")],
     [order("lowers", "uppers", first_action="promote", then_action="start")]),
    ("with a tag, then-action defaults to start", HOLDS, [DRBD, "upper"],
     [order("lowers-tag", "upper", first_action="promote"), WITH_PROMOTED]),
    ("a chain from the one copy through another node", NO_ORDER, [DRBD, "a", "upper"],
     [order("lowers", "a", first_action="promote", then_action="start"), order("a", "upper"), WITH_PROMOTED,
      ban("lowers", "n2")]),
    ("a restart that does not promote again", NO_ORDER, ["a", DRBD, "upper"],
     [order("a", "lowers"), AFTER_PROMOTION, WITH_PROMOTED]),
    ("and one that does", HOLDS, ["a", DRBD, "upper"],
     [order("a", "lowers"), order("a", "lowers", then_action="promote"), AFTER_PROMOTION, WITH_PROMOTED]),
    ("the promotion follows upper", HOLDS, [DRBD, "upper"],
     [AFTER_PROMOTION, colocate("lowers", "upper", rsc_role="Promoted")]),
    ("the promotion follows a group whose last member can stop", NO_PLACE, [DRBD, group("g", "upper", "a")],
     [AFTER_PROMOTION, colocate("lowers", "g", rsc_role="Promoted")]),
    ("the promotion follows a clone", NO_PLACE, [DRBD, clone("upper", clone_max=1)],
     [order("lowers", "uppers", first_action="promote", then_action="start"),
      colocate("lowers", "uppers", rsc_role="Promoted")]),
    ("a cloned group's promotion follows nothing", NO_PLACE,
     [clone(group("lower-in", "lower"), promotable="true", notify="true"), "upper"],
     [order("lower-ins", "upper", first_action="promote", then_action="start"),
      colocate("lower-ins", "upper", rsc_role="Promoted")]),
]}


def write(stack, resources, constraints):
    cib = Cib(stack, 2)

    def add(parent, resource):
        if isinstance(resource, str):
            return cib.primitive(parent, resource)
        tag, name, members, meta = resource
        element = cib.collective(parent, tag, name, **meta)
        for member in members:
            add(element, member)

    for resource in resources:
        add(cib.resources, resource)
        name = resource if isinstance(resource, str) else resource[1]
        cib.references(cib.add(cib.tags, "tag", id=f"{name}-tag"), "obj_ref", [name])
    for tag, sets, attributes in constraints:
        cib.constraint(tag, sets, **attributes)
    return cib.text()


def each_case():
    for stack, cases in CASES.items():
        for description, verdict, resources, constraints in cases:
            yield description, verdict, write(stack, resources, constraints)


class Verdicts(Case):
    def test_the_linter_gives_each_verdict(self):
        for description, verdict, text in each_case():
            with self.subTest(description):
                self.assertEqual(lint(text) & STACK_RULES, verdict)

    @needs("crm_simulate")
    def test_the_scheduler_breaks_just_those_that_are_rejected(self):
        for description, verdict, text in each_case():
            with self.subTest(description):
                stage = Stage(text, self.folder)
                scene = stage.first_breach()
                self.assertTrue(stage.upper_ran)
                self.assertEqual(bool(scene), bool(verdict), str(scene))
