"""Has crm_simulate take a configuration through events. A play is a list of steps from a cold cluster."""

import copy
import os
import random
import subprocess
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from typing import NamedTuple

from .judge import Transition, breach

WALKS = 2
STEPS_IN_A_WALK = 5


class Refused(Exception):
    """crm_simulate does not accept the configuration."""


class Event(NamedTuple):
    kind: str  # disable, fail, standby, ban, move, "ban promoted" or "move promoted"
    resource: str = ""
    node: str = ""

    def __str__(self):
        return " ".join(filter(None, self))


@dataclass
class Scene:
    """The cluster after some steps. A step is the events in force during one transition."""

    steps: list
    status: ET.Element
    roles: dict
    breach: str = None

    def __str__(self):
        story = "; then ".join(" and ".join(map(str, step)) or "no event" for step in self.steps)
        return f"cold start with {story}: {self.breach}"


def add(parent, tag, **attributes):
    """Adds an element with an id that no other has."""
    owner = parent.get("id", parent.tag)
    return ET.SubElement(parent, tag, id=f"{owner}-{tag}-{len(parent)}", **attributes)


def roles_after(status, transition, before):
    """What runs where. Only an action changes that: a failed resource is there until it is stopped, and a
    needless second start leaves a promoted one promoted."""
    roles = {}
    for node in status:
        for resource in node.iter("lrm_resource"):
            name, where = place = resource.get("id"), node.get("uname")
            last = next((entry.get("operation") for entry in resource if entry.get("id").endswith("_last_0")),
                        None)
            falls = any(transition.actions[name, action, where] for action in ("demote", "stop"))
            if place in before and not falls and last != "promote":
                roles[place] = before[place]
            elif last in ("start", "demote", "promote"):
                roles[place] = "Promoted" if last == "promote" else "Started"
    return roles


class Stage:
    def __init__(self, text, folder):
        self.cib = ET.fromstring(text)
        self.folder = folder
        self.nodes = [node.get("uname") for node in self.cib.iter("node")]
        self.names = [primitive.get("id") for primitive in self.cib.iter("primitive")]
        self.needs_promotion = self.cib.find(".//*[@type='drbd']") is not None
        self.bans = ("ban", "ban promoted") if self.needs_promotion else ("ban",)
        self.clone_of = {member.get("id"): clone.get("id") for clone in self.cib.iter("clone")
                         for member in clone.iter("primitive")}
        self.promotable = [member.get("id") for clone in self.cib.iter("clone")
                           if clone.find("*/nvpair[@name='promotable']") is not None
                           for member in clone.iter("primitive")]
        self.is_symmetric = self.cib.find(".//nvpair[@name='symmetric-cluster']") is None
        self.known = {}
        self.upper_ran = False

    def cold(self):
        status = ET.Element("status")
        for name in self.nodes:
            node = ET.SubElement(status, "node_state", id=name, uname=name, in_ccm="true", crmd="online",
                                 join="member", expected="member")
            scores = add(add(node, "transient_attributes"), "instance_attributes")
            for resource in self.promotable:
                add(scores, "nvpair", name=f"master-{resource}", value="10")
        return Scene([], status, {})

    def apply(self, event, cib, scene):
        """Writes an event into the CIB, or gives the arguments that inject it."""
        if event.kind == "fail":
            role = scene.roles.get((event.resource, event.node))
            code = 9 if role == "Promoted" else 1
            return [f"--op-inject={event.resource}_asyncmon_0@{event.node}={code}"] if role else []
        if event.kind == "disable":
            for resource in cib.iterfind(f".//primitive[@id='{event.resource}']"):
                add(add(resource, "meta_attributes"), "nvpair", name="target-role", value="Stopped")
        elif event.kind == "standby":
            attributes = add(cib.find(f".//node[@uname='{event.node}']"), "instance_attributes")
            add(attributes, "nvpair", name="standby", value="on")
        else:
            add(cib.find(".//constraints"), "rsc_location", node=event.node,
                rsc=self.clone_of.get(event.resource, event.resource),
                score="INFINITY" if event.kind.startswith("move") else "-INFINITY",
                **({"role": "Promoted"} if event.kind.endswith("promoted") else {}))
        return []

    def step(self, scene, *events):
        """One transition. Events of earlier steps that are not given again are undone."""
        key = (bool(scene.steps), frozenset(scene.roles.items()), frozenset(events))
        if key not in self.known:
            self.known[key] = self.simulate(scene, events)
        return Scene([*scene.steps, events], *self.known[key])

    def simulate(self, scene, events):
        cib = copy.deepcopy(self.cib)
        cib.remove(cib.find("status"))
        cib.append(scene.status)
        if self.known:  # The schema takes most of a run's time, so only the first run checks it.
            cib.set("validate-with", "none")
        injections = [word for event in events for word in self.apply(event, cib, scene)]
        before, graph, after = (self.folder / f"{name}.xml" for name in ("before", "graph", "after"))
        before.write_bytes(ET.tostring(cib))
        graph.unlink(missing_ok=True)
        after.unlink(missing_ok=True)
        run = subprocess.run(["crm_simulate", "--quiet", "--simulate", "--xml-file", before, *injections,
                              "--save-graph", graph, "--save-output", after],
                             env={**os.environ, "CIB_shadow_dir": str(self.folder)},  # for its working copy
                             capture_output=True, text=True, timeout=120)
        if not graph.exists() or not after.exists():
            raise Refused(run.stderr.strip())
        status = ET.parse(after).find("status")
        transition = Transition(ET.parse(graph).getroot())
        roles = roles_after(status, transition, scene.roles)
        self.upper_ran |= any(name == "upper" for name, _ in roles)
        return status, roles, breach(scene.roles, transition, roles, self.needs_promotion)

    def events(self, scene):
        """All that can disturb what runs now, the pair's own first."""
        events = []
        for name, node in sorted(scene.roles, key=lambda place: (place[0] not in ("lower", "upper"), place)):
            role = scene.roles[name, node]
            events += [Event("fail", name, node), Event("ban", name, node), Event("disable", name),
                       Event("standby", node=node)]
            if name in self.promotable:
                events.append(Event("ban promoted" if role == "Promoted" else "move promoted", name, node))
            events += [move for other in self.nodes if (name, other) not in scene.roles
                       for move in self.moves([name], other)]
        return list(dict.fromkeys(events))

    def moves(self, names, node):
        """In an opt-in cluster there are none, since a move would open a node that was closed."""
        return [Event("move", name, node) for name in names if self.is_symmetric]

    def second_events(self, scene):
        """With the scene's event still in force, lower fails under each upper, or is driven from it."""
        in_force = [event for event in scene.steps[-1] if event.kind != "fail"]
        for name, node in scene.roles:
            if name == "upper":
                yield self.step(scene, *in_force, Event("fail", "lower", node))
                if any(event.kind == "disable" for event in in_force):
                    yield self.step(scene, *in_force, Event(self.bans[-1], "lower", node))

    def single_events(self, steady):
        disturbed = []
        for event in self.events(steady):
            disturbed.append(self.step(steady, event))
            yield disturbed[-1]
        for scene in disturbed:
            yield self.step(scene)
            if scene.roles != steady.roles:
                yield from self.second_events(scene)

    def corners(self, steady):
        """For each node: the pair pulled apart around it, and then everything driven onto it."""
        for node in self.nodes:
            others = [other for other in self.nodes if other != node]
            pull = [*self.moves(["upper"], node)]
            for other in others:
                pull += [Event("ban", "upper", other), *self.moves(["lower"], other)]
            for kind in self.bans:
                yield self.step(steady, *pull, Event(kind, "lower", node))
            yield self.step(self.cold(), *pull, Event(self.bans[-1], "lower", node))
            in_force = [*self.moves(self.names, node), *(Event("standby", node=other) for other in others)]
            cornered = self.step(steady, *in_force)
            yield cornered
            if ("upper", node) in cornered.roles:
                for name, _ in cornered.roles:
                    yield self.step(cornered, *in_force, Event("fail", name, node))
                yield self.step(cornered, *in_force, Event("disable", "lower"))

    def walks(self, steady):
        dice = random.Random(0)
        for _ in range(WALKS):
            scene, in_force = steady, []
            for _ in range(STEPS_IN_A_WALK):
                in_force = [event for event in in_force if event.kind != "fail" and dice.random() < 0.7]
                fresh = [event for event in self.events(scene) if event not in in_force]
                in_force += dice.sample(fresh, min(len(fresh), dice.choice((1, 1, 2))))
                scene = self.step(scene, *in_force)
                yield scene

    def scenes(self):
        started = self.step(self.cold())
        yield started
        steady = self.step(started)
        yield steady
        for plays in (self.single_events, self.corners, self.walks):
            yield from plays(steady)

    def started(self):
        """What runs, and what is promoted, once a cold cluster has settled."""
        roles = self.step(self.step(self.cold())).roles
        promoted = {f"{name} as Promoted" for (name, _), role in roles.items() if role == "Promoted"}
        return {name for name, _ in roles} | promoted

    def first_breach(self):
        return next((scene for scene in self.scenes() if scene.breach), None)

    def replay(self, steps):
        """The scene in which these steps break the invariant, or None."""
        scene = self.cold()
        for events in steps:
            scene = self.step(scene, *events)
            if scene.breach:
                return scene
        return None
