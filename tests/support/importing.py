"""Compares what ocf-ha's simulator makes of an import with what Pacemaker's scheduler makes of its CIB.

Both start a cluster in which nothing runs, and in which every copy has the same promotion score. They may
choose different nodes, so the comparison is of what must hold on either side.
"""

import itertools
import re
import subprocess
import tomllib
import xml.etree.ElementTree as xml
from collections import Counter, defaultdict
from pathlib import Path

from . import BUILD

OCF_HA = str(BUILD / "bin/ocf-ha")
OLDER_NAMES = {"fencing-enabled": "stonith-enabled", "fencing-action": "stonith-action"}


class NotComparable(Exception):
    """The installed Pacemaker cannot schedule this CIB, or the simulator cannot play it."""


def run(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in words], capture_output=True, text=True, errors="replace")


def cold_cib(cib, promotable):
    """Without history, for the installed schema, and with all nodes up."""
    root = xml.parse(cib).getroot()
    for old in root.findall("status"):
        root.remove(old)
    root.attrib = {"epoch": "1", "num_updates": "0", "admin_epoch": "0", "have-quorum": "1",
                   "validate-with": "none"}
    for pair in root.iterfind("configuration/crm_config//nvpair"):
        pair.set("name", OLDER_NAMES.get(pair.get("name"), pair.get("name")))
    status = xml.SubElement(root, "status")
    for node in root.iterfind("configuration/nodes/node"):
        name = node.get("uname")
        state = xml.SubElement(status, "node_state", id=node.get("id"), uname=name, in_ccm="true",
                               crmd="online", join="member",
                               expected="member")
        values = xml.SubElement(xml.SubElement(state, "transient_attributes", id=node.get("id")),
                                "instance_attributes", id=f"status-{name}")
        for resource in promotable:
            xml.SubElement(values, "nvpair", id=f"{name}-{resource}", name=f"master-{resource}", value="100")
    return xml.tostring(root)


def ancestors(edges, vertex):
    found, unseen = set(), [vertex]
    while unseen:
        new = edges[unseen.pop()] - found
        found |= new
        unseen += new
    return found


def pacemakers_start(text, folder):
    """Each step as (resource, action, node), with the steps that it waits for."""
    (folder / "cold.xml").write_bytes(text)
    graph = folder / "graph.xml"
    graph.unlink(missing_ok=True)
    if run("crm_simulate", "-QR", "-x", folder / "cold.xml", "-G", graph).returncode or not graph.exists():
        raise NotComparable("crm_simulate refuses it")
    inputs, steps = defaultdict(set), {}
    for synapse in xml.parse(graph).getroot():
        action = synapse.find("action_set")[0]
        inputs[action.get("id")] = {trigger[0].get("id") for trigger in synapse.iterfind("inputs/trigger")}
        primitive = action.find("primitive")
        if action.get("operation") in ("start", "promote") and primitive is not None and \
                primitive.get("class") != "stonith":
            steps[action.get("id")] = (primitive.get("id").split(":")[0], action.get("operation"),
                                       action.get("on_node"))
    return {step: {steps[other] for other in ancestors(inputs, number) if other in steps}
            for number, step in steps.items()}


def our_start(toml, names, script, folder):
    """The steps in the order in which they begin, each with its time."""
    (folder / "cold.scenario").write_text(toml + "\n---\n" + "\n".join(script) + "\n")
    done = run(OCF_HA, "sim", folder / "cold.scenario")
    if done.returncode == 2:
        raise NotComparable("the simulator refuses it")
    found = re.findall(r"^ *([\d.]+)s  (\S+) +\S+: (start|promote|stop|demote) (\S+\.\S+):", done.stdout,
                       re.M)
    steps = {}
    for time, node, action, resource in found:
        if action in ("start", "promote"):
            steps[names[resource], action, node] = float(time)
        else:
            steps.pop((names[resource], "start" if action == "stop" else "promote", node), None)
    return steps, done.returncode == 0


class Comparison:
    def __init__(self, cib: Path, toml: str, folder: str | Path) -> None:
        self.cib, self.toml, self.folder = cib, toml, Path(folder)
        parsed = tomllib.loads(toml)
        self.nodes = parsed.get("cluster", {}).get("nodes", [])
        self.services = parsed.get("service", {})
        self.names = {f"{service}.{name}": resource.get("instance", name)
                      for service, table in self.services.items()
                      for name, resource in table["resource"].items()}
        self.promotable = [name for full, name in self.names.items()
                           if self.services[full.split(".")[0]].get("promotable")]
        if not self.nodes or not self.names:
            raise NotComparable("it has no node or no resource")

    def theirs(self, text=None):
        return pacemakers_start(text or cold_cib(self.cib, self.promotable), self.folder)

    def ours(self, script=()):
        return our_start(self.toml, self.names, script, self.folder)

    def pinned_to(self, steps):
        """The CIB with each resource banned from the nodes on which ocf-ha does not run it."""
        root = xml.fromstring(cold_cib(self.cib, self.promotable))
        constraints = root.find("configuration/constraints")
        numbers = itertools.count()
        for top in root.find("configuration/resources"):
            for inner in top.iter("primitive"):
                target = top if top.tag in ("clone", "master") else inner
                for action, role in ("start", {}), ("promote", {"role": "Promoted"}):
                    used = {node for name, done, node in steps if (name, done) == (inner.get("id"), action)}
                    for node in set(self.nodes) - used if used else ():
                        ban = xml.SubElement(constraints, "rsc_location", id=f"pin-{next(numbers)}",
                                             rsc=target.get("id"))
                        rule = xml.SubElement(ban, "rule", id=f"pin-{next(numbers)}", score="-INFINITY",
                                              **role)
                        xml.SubElement(rule, "expression", id=f"pin-{next(numbers)}", attribute="#uname",
                                       operation="eq", value=node)
        return xml.tostring(root)

    def order_differences(self, theirs):
        """Each awaited step is made slow in turn, so that no order holds by luck."""
        full_names = {name: full for full, name in self.names.items()}
        for first, action in sorted({step[:2] for awaited in theirs.values() for step in awaited}):
            times, _ = self.ours([f"at 0s slow {action} {full_names[first]} 3s"])
            begun = min((time for step, time in times.items() if step[:2] == (first, action)), default=None)
            for step, awaited in theirs.items():
                if step[0] != first and any(other[:2] == (first, action) for other in awaited):
                    own = [time for other, time in times.items() if other[:2] == step[:2]]
                    if own and (begun is None or min(own) < begun + 2.5):
                        yield f"{step[1]} {step[0]} does not wait for {action} {first}"

    def differences(self) -> list[str]:
        ours, has_passed = self.ours()
        theirs = self.theirs()
        found = [] if has_passed else ["the simulator's invariants are broken"]
        if missing := Counter(step[:2] for step in theirs) - Counter(step[:2] for step in ours):
            return found + [f"Pacemaker runs more: {sorted(missing)}"]
        # What ocf-ha runs, and puts together or apart, Pacemaker must accept as it is.
        pinned = self.theirs(self.pinned_to(ours))
        if set(pinned) != set(ours):
            return found + [f"Pacemaker does not allow {sorted(set(ours) - set(pinned))}"]
        return found + sorted(set(self.order_differences(pinned)))
