"""Whatever the real crm_verify objects to in a small CIB has a finding, and what it accepts has no error."""

import re

from support import needs
from support.linting import PRACTICE, LintCase

FENCE = '<primitive id="fence" class="stonith" type="fence_virsh"/>'


def pairs(element, owner, **values):
    rows = "".join(
        f'<nvpair id="{owner}-{name}" name="{name.replace("_", "-")}" value="{value}"/>'
        for name, value in values.items()
    )
    return f'<{element} id="{owner}-set">{rows}</{element}>' if values else ""


def resource(name, *operations, agent='class="ocf" provider="pacemaker" type="Stateful"', **meta):
    rows = "".join(f'<op id="{name}-op{at}" {text}/>' for at, text in enumerate(operations))
    return (
        f'<primitive id="{name}" {agent}>{pairs("meta_attributes", name, **meta)}'
        f"<operations>{rows}</operations></primitive>"
    )


def holder(element, name, inside, **meta):
    return f'<{element} id="{name}">{pairs("meta_attributes", name, **meta)}{inside}</{element}>'


def cluster(resources=resource("a"), constraints="", more="", fence=FENCE, nodes="", **properties):
    state = "".join(
        f'<node_state id="{at}" uname="n{at}" in_ccm="true" crmd="online" join="member" expected="member"/>'
        for at in (1, 2)
    )
    return (
        '<cib crm_feature_set="3.16.1" validate-with="pacemaker-3.9" epoch="1" num_updates="0"'
        ' admin_epoch="0" have-quorum="1"><configuration>\n'
        f'<crm_config>{pairs("cluster_property_set", "options", **properties)}</crm_config>\n'
        f'<nodes><node id="1" uname="n1"/><node id="2" uname="n2"/>{nodes}</nodes>\n'
        f"<resources>{fence}{resources}</resources>\n<constraints>{constraints}</constraints>\n{more}"
        f"</configuration><status>{state}</status></cib>\n"
    )


def location(rule, score='score="1"'):
    return f'<rsc_location id="l" rsc="a"><rule id="r" {score}>{rule}</rule></rsc_location>'


def colocation(follower, primary, more=""):
    return f'<rsc_colocation id="c" rsc="{follower}" with-rsc="{primary}" score="INFINITY" {more}/>'


def level(index):
    row = f'<fencing-level id="f" target="n1" index="{index}" devices="fence"/>'
    return f"<fencing-topology>{row}</fencing-topology>"


MONITOR, UNIT = 'name="monitor" interval="10s"', 'class="systemd" type="nginx"'
A, B, OFF = resource("a"), resource("b"), {"stonith_enabled": "false"}
TAGS = '<tags><tag id="s"><obj_ref id="a"/></tag><tag id="t"><obj_ref id="b"/></tag></tags>'
UNIQUE = {"globally_unique": "true", "clone_node_max": 2}

# The rule, a part of what crm_verify says, and the CIB.
FAULTY = [
    ("no-fence-device", "no STONITH", cluster(fence="")),
    ("fencing-disabled", "Blind faith", cluster(startup_fencing="false")),
    ("invalid-option", "is invalid", cluster(no_quorum_policy="frozen")),
    ("invalid-option", "is invalid", cluster(symmetric_cluster="flase")),
    ("invalid-option", "fencing is disabled", cluster(no_quorum_policy="suicide", **OFF)),
    ("invalid-option", "fencing is disabled", cluster(resource("a", requires="fencing"), **OFF)),
    ("invalid-option", "fencing is disabled", cluster(resource("a", f'{MONITOR} on-fail="fence"'), **OFF)),
    ("invalid-option", "not valid", cluster(resource("a", requires="stonith"))),
    ("invalid-option", "not valid", cluster(resource("a", target_role="Stoped"))),
    ("invalid-option", "not a valid", cluster(resource("a", multiple_active="stop"))),
    ("invalid-option", "only makes sense", cluster(resource("a", target_role="Unpromoted"))),
    ("invalid-option", "container", cluster(resource("a", container="gone"))),
    ("invalid-option", "not allowed", cluster(resource("a", f'{MONITOR} on-fail="demote"'))),
    ("invalid-option", "cannot be recurring", cluster(resource("a", 'name="start" interval="5s"'))),
    ("invalid-option", "schema", cluster(resource("a", f'{MONITOR} on-fail="reboot"'))),
    ("invalid-option", "schema", cluster(resource("a", agent='class="sytemd" type="nginx"'))),
    ("invalid-option", "schema", cluster(more=level(0))),
    ("deprecated-option", "deprecated", cluster(stonith_action="poweroff")),
    ("deprecated-option", "deprecated", cluster(holder("group", "g", A, ordered="false"))),
    ("duplicate-operation", "duplicate", cluster(resource("a", MONITOR, 'name="monitor" interval="10"'))),
    ("invalid-clone", "anonymous", cluster(holder("clone", "as", A, clone_node_max=2))),
    ("invalid-clone", "anonymous", cluster(holder("clone", "as", resource("a", agent=UNIT), **UNIQUE))),
    ("invalid-clone", "schema", cluster(holder("group", "g", ""))),
    ("invalid-role", "promotable", cluster(holder("clone", "as", resource("a", agent=UNIT), promotable=1))),
    ("ignored-constraint", "not a valid", cluster(holder("clone", "as", A) + B, colocation("b", "a"))),
    ("ignored-constraint", "two templates", cluster(A + B, colocation("s", "t"), TAGS)),
    ("ignored-constraint", "non-colocated",
     cluster(holder("group", "g", A, collocated="false") + B, colocation("b", "g"))),
    ("ignored-constraint", "Cannot interleave",
     cluster(holder("clone", "as", A, **UNIQUE) + holder("clone", "bs", B, interleave=1),
             colocation("bs", "as"))),
    ("invalid-parameter", "influence", cluster(A + B, colocation("b", "a", 'influence="maybe"'))),
    ("invalid-parameter", "More than one node", cluster(nodes='<node id="3" uname="n1"/>')),
    ("invalid-parameter", "schema", cluster(A, '<rsc_location id="l" rsc="a" node="n1"/>')),
    ("invalid-parameter", "schema", cluster(A + B, colocation("a", "b") + colocation("b", "a"))),
    ("invalid-parameter", "schema", cluster(resource("1st"))),
    ("invalid-parameter", "schema", cluster(A, location('<date_expression id="d" operation="lt"/>'))),
    ("invalid-parameter", "Cannot control",
     cluster(f'<bundle id="x"><podman image="x"/>{A}</bundle>')),
]
SOUND = [
    cluster(),
    cluster(fence="", **OFF),
    cluster(fence="", have_watchdog="true", stonith_watchdog_timeout="10s"),
    cluster(no_quorum_policy="Suicide", more=level(1)),
    cluster(holder("clone", "as", A, **UNIQUE)),
    cluster(resource("a", MONITOR, 'name="monitor" interval="11s" role="Stopped"', requires="Quorum")),
    cluster(A, location('<date_expression id="d" operation="lt" end="2030-01-01"/>')),
    cluster(f'<bundle id="x"><podman image="x"/><network control-port="3121"/>{A}</bundle>'),
]


@needs("crm_verify")
class CrmVerify(LintCase):
    ignored = PRACTICE - {rule for rule, _, _ in FAULTY}

    def objections(self, text):
        run = self.call("crm_verify", "-VV", "-x", self.write("cib.xml", text))
        return "\n".join(re.findall(r"(?:error|warning): .*", run.stdout + run.stderr))

    def test_what_it_objects_to(self):
        for rule, words, text in FAULTY:
            with self.subTest(text):
                self.assertIn(words, self.objections(text))
                self.assertIn(rule, [finding["rule"] for finding in self.findings(text)])

    def test_what_it_accepts(self):
        for text in SOUND:
            with self.subTest(text):
                # It says this whenever fencing is off.
                self.assertIn(self.objections(text), ("", "warning: Blind faith: not fencing unseen nodes"))
                self.assertEqual([finding["message"] for finding in self.findings(text)], [])
