"""The stack invariant, judged from a transition graph and the states around it. It reads no constraint."""

import collections


class Transition:
    """The actions that the scheduler planned, and which of them wait for which."""

    def __init__(self, graph):
        steps = [(synapse.find("action_set")[0], synapse.findall("inputs/trigger/*")) for synapse in graph]
        self.inputs = {action.get("id"): {awaited.get("id") for awaited in inputs}
                       for action, inputs in steps}
        # An action never runs if it waits for one that is blocked, or for itself.
        can_run = set()
        while ready := {action for action, inputs in self.inputs.items() if inputs <= can_run} - can_run:
            can_run |= ready
        self.actions = collections.defaultdict(list)
        for action, _ in steps:
            if action.tag == "rsc_op" and action.get("id") in can_run:
                key = action.find("primitive").get("id"), action.get("operation"), action.get("on_node")
                self.actions[key].append(action.get("id"))

    def waits_for(self, later, earlier):
        """Whether every way to run the graph has `earlier` end before `later` begins."""
        pending, seen = [later], set()
        while pending:
            fresh = self.inputs[pending.pop()] - seen
            seen |= fresh
            pending += fresh
        return earlier in seen

    def each_waits(self, actions, for_one_of):
        return all(any(self.waits_for(later, earlier) for earlier in for_one_of) for later in actions)


def breach(before, transition, after, needs_promotion):
    """How upper's lifetime leaves lower's, or None. A state maps (resource, node) to a role."""
    rise, fall = ("promote", "demote") if needs_promotion else ("start", "stop")
    serving = {"Promoted"} if needs_promotion else {"Started", "Promoted"}
    for node in sorted({node for name, node in (*before, *after) if name == "upper"}):
        starts, stops = (transition.actions["upper", action, node] for action in ("start", "stop"))
        rises, falls = (transition.actions["lower", action, node] for action in (rise, fall))
        if ("upper", node) in after and after.get(("lower", node)) not in serving:
            return f"upper is left on {node} without lower"
        if ("upper", node) in before and not transition.each_waits(falls, stops):
            return f"lower's {fall} on {node} does not wait for upper's stop"
        stays_up = before.get(("lower", node)) in serving and not falls
        if ("upper", node) in after and not stays_up and not transition.each_waits(starts, rises):
            return f"upper's start on {node} does not wait for lower's {rise}"
    return None
