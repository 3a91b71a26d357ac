"""Random configurations. Most constraints aim to keep upper inside lower, and many are a little off."""

import random
from dataclasses import dataclass

from .cib import Cib

INFINITY = "INFINITY"


@dataclass
class Unit:
    """A top-level resource."""

    name: str
    members: list
    cloned: bool
    promotable: bool


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.cib = Cib(self.pick("mount", "mount", "shared", "shared", "drbd"), self.pick(2, 3))
        self.sloppiness = self.pick(0.3, 0.6, 1, 1.5)
        self.templates = {}
        self.units = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def rarely(self, probability, *choices, otherwise=None):
        return self.pick(*choices) if self.chance(probability * self.sloppiness) else otherwise

    def add_resources(self):
        names = ["lower", "upper"]
        for bystander in "abc"[:self.pick(0, 1, 1, 2, 2, 3)]:
            names.insert(self.pick(0, len(names), 1, len(names) - 1, 1), bystander)
        if self.chance(0.06):
            self.random.shuffle(names)
        runs = [[names[0]]]
        for name in names[1:]:
            beside_drbd = self.cib.stack == "drbd" and "lower" in (name, runs[-1][-1])
            if self.chance(0.04 if beside_drbd else 0.35):
                runs[-1].append(name)
            else:
                runs.append([name])
        for members in runs:
            self.add_unit(members)

    def add_unit(self, members):
        cib = self.cib
        if "lower" in members:
            cloned, promotable = cib.stack != "mount", cib.stack == "drbd"
        else:
            cloned = self.chance(0.5 if cib.stack == "shared" else 0.15)
            promotable = cloned and self.chance(0.15)
        parent, name = cib.resources, members[0]
        if cloned:
            parent = cib.collective(
                parent, "clone", f"{members[0]}-clone", promotable="true" if promotable else None,
                interleave=self.pick("true", "true", "false", None),
                notify="true" if promotable and "lower" in members else None,
                ordered=self.rarely(0.1, "true"), clone_max=self.rarely(0.12, 1, 2),
                clone_min=self.rarely(0.08, 1, 2), promoted_max=self.rarely(0.15, 2) if promotable else None)
            name = parent.get("id")
        if len(members) > 1 or self.chance(0.05):
            parent = cib.collective(parent, "group", f"{members[0]}-group",
                                    ordered=self.rarely(0.2, "false"), collocated=self.rarely(0.2, "false"))
            name = name if cloned else parent.get("id")
        for member in members:
            if not cloned and self.chance(0.06):
                self.templates[member] = f"{member}-template"
            cib.primitive(parent, member, self.templates.get(member))
        self.units.append(Unit(name, members, cloned, promotable))

    def name(self, unit, beside=()):
        """The unit, a resource in it, or a tag or template that stands for one. A tag takes in none of the
        units `beside` it in the constraint: the scheduler aborts on an order of a resource with itself."""
        member = self.pick(*unit.members)
        name = member if self.chance(0.03 if unit.cloned else 0.3) else unit.name
        if self.chance(0.08):
            others = [other.name for other in self.units if other is not unit and other not in beside]
            extra = [self.pick(*others)] if others and self.chance(0.3) else []
            return self.cib.tag(self.random.sample([name, *extra], 1 + len(extra)))
        return self.templates.get(name, name)

    def action(self, unit, usual):
        return self.rarely(0.15, "start", "promote", None, otherwise=usual) if unit.promotable else None

    def role(self, unit, usual):
        if not unit.promotable:
            return self.rarely(0.05, "Started")
        return self.rarely(0.2, "Promoted", "Master", "Unpromoted", "Started", None, otherwise=usual)

    def strength(self):
        spelling = self.rarely(0.12, {"kind": "Optional"}, {"kind": "Serialize"}, {"score": 0},
                               otherwise=self.pick({}, {"kind": "Mandatory"}, {"score": INFINITY}))
        return {**spelling, "symmetrical": self.rarely(0.1, "false", "false", "true")}

    def score(self):
        return self.rarely(0.12, 100, 999999, 0, 1000000, "-INFINITY", otherwise=INFINITY)

    def order(self, first, then):
        first_action = self.action(first, "promote")
        then_action = self.action(then, "start") or self.rarely(0.1, None, otherwise=first_action and "start")
        widened = self.pick(first, then)
        first_name, then_name = (self.name(unit, [first, then] if unit is widened else self.units)
                                 for unit in (first, then))
        starts = dict(first=first_name, then=then_name, first_action=first_action, then_action=then_action,
                      require_all=self.rarely(0.06, "false"))
        stops = dict(first=then_name, then=first_name, first_action="stop",
                     then_action="demote" if first_action == "promote" else "stop")
        for form in self.rarely(0.12, [stops], [{**starts, "symmetrical": "false"}, stops],
                                [{**half, "symmetrical": "false"} for half in (starts, stops)],
                                otherwise=[{**starts, **self.strength()}]):
            self.cib.constraint("rsc_order", **form)

    def colocate(self, dependent, primary):
        sides = [(self.name(dependent, [primary]), self.role(dependent, None)),
                 (self.name(primary, [dependent]), self.role(primary, "Promoted"))]
        if self.chance(0.15):
            sides.reverse()
        self.cib.constraint("rsc_colocation", rsc=sides[0][0], rsc_role=sides[0][1], with_rsc=sides[1][0],
                            with_rsc_role=sides[1][1], score=self.score(),
                            node_attribute=self.rarely(0.05, "site", "site", "#uname"))

    def split(self, units):
        """Neighbours in sets. A promotable one is mostly alone, since a set has one action or role."""
        sets = [[units[0]]]
        for unit in units[1:]:
            if self.chance(0.05 if unit.promotable or sets[-1][-1].promotable else 0.5):
                sets[-1].append(unit)
            else:
                sets.append([unit])
        return sets

    def order_sets(self, units):
        sets = [([self.name(unit, units) for unit in members],
                 dict(action=self.action(members[0], "start" if "upper" in members[0].members else "promote"),
                      sequential=self.rarely(0.3, "false", otherwise=self.pick("true", None)),
                      require_all=self.rarely(0.2, "false"), kind=self.rarely(0.04, "Optional", "Mandatory")))
                for members in self.split(units)]
        self.cib.constraint("rsc_order", sets, **self.strength())

    def colocation_sets(self, units):
        sets = [([self.name(unit, units) for unit in (members[::-1] if self.chance(0.2) else members)],
                 dict(role=self.role(members[0], None if "upper" in members[0].members else "Promoted"),
                      sequential=self.rarely(0.3, "false", otherwise=self.pick("true", None)),
                      ordering=self.rarely(0.25, "listed", "listed", "group"),
                      score=self.rarely(0.04, 100, INFINITY)))
                for members in self.split(units)]
        self.cib.constraint("rsc_colocation", sets if self.chance(0.15) else sets[::-1], score=self.score())

    def path(self):
        """All units, only the pair's own, or those and some between."""
        keep = self.pick(0, 0.6, 1)
        return [unit for unit in self.units if {"upper", "lower"} & set(unit.members) or self.chance(keep)]

    def add_links(self):
        path = self.path()
        if len(path) > 1 and self.chance(0.3):
            self.order_sets(path)
        else:
            for first, then in zip(path, path[1:]):
                if not self.rarely(0.05, True):
                    self.order(first, then)
        path = path if self.chance(0.7) else self.path()
        if len(path) > 1 and self.chance(0.25):
            self.colocation_sets(path)
        elif self.chance(0.1):
            hub = self.pick(*self.units)
            for unit in path:
                if unit is not hub:
                    self.colocate(unit, hub)
        elif self.chance(0.88):
            for primary, dependent in zip(path, path[1:]):
                if not self.rarely(0.05, True):
                    self.colocate(dependent, primary)
        for _ in range(self.pick(0, 0, 0, 1, 2) if len(self.units) > 1 else 0):
            self.pick(self.order, self.colocate)(*self.random.sample(self.units, 2))

    def locate(self, name, node, score, role=None):
        self.cib.constraint("rsc_location", rsc=name, node=node, score=score, role=role)

    def add_locations(self):
        nodes = self.cib.nodes
        home = self.pick(*nodes)
        pinned = self.chance(0.1)
        if self.chance(0.1):
            self.cib.settings(self.cib.options, "cluster_property_set", {"symmetric-cluster": "false"})
            for unit in self.units:
                for node in nodes:
                    if node == home or self.chance(0.1 if pinned else 0.7):
                        self.locate(unit.name, node, self.pick(0, 100, INFINITY))
        elif pinned:
            for unit in self.units:
                for node in nodes:
                    if node != home and self.chance(0.9):
                        self.locate(self.name(unit), node, "-INFINITY")
        for _ in range(self.pick(0, 0, 1, 2)):
            unit = self.pick(*self.units)
            role = "Promoted" if unit.promotable and self.chance(0.5) else None
            self.locate(self.name(unit), self.pick(*nodes), self.pick(50, INFINITY, -50, "-INFINITY"), role)


def generate(seed):
    """The text of one CIB. The same seed gives the same text."""
    generator = Generator(seed)
    generator.add_resources()
    generator.add_links()
    generator.add_locations()
    if generator.chance(0.5):
        generator.cib.settings(generator.cib.defaults, "meta_attributes", {"resource-stickiness": 100})
    return generator.cib.text()
