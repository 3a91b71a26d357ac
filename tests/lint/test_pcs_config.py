"""The text that pcs prints."""

import re
from pathlib import Path

from support import cluster_tools, needs
from support.linting import BIND, MOUNT, UNORDERED, UNPLACED, LintCase, brief, cib, primitive

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAD = "Cluster Name: demo\nCorosync Nodes:\n alpha beta\nPacemaker Nodes:\n alpha beta\n\nResources:\n"


def old(name, call, indent=1):
    """As pcs 0.9 and 0.10 print a resource."""
    agent, pairs = call.split(" ", 1)
    lines = [
        f"Resource: {name} (class=ocf provider=heartbeat type={agent})",
        f" Attributes: {pairs}",
        f" Operations: monitor interval=20s timeout=60s ({name}-monitor-interval-20s)",
        f"             start interval=0s timeout=60s ({name}-start-interval-0s)",
        f"             stop interval=0s timeout=60s ({name}-stop-interval-0s)",
    ]
    return "".join(f"{' ' * indent}{line}\n" for line in lines)


PAIR = HEAD + old("fs", MOUNT) + old("app", BIND)
WITH = "Colocation Constraints:\n  app with fs (score:INFINITY) (id:c)\n"
THEN = "Ordering Constraints:\n  start fs then start app (kind:Mandatory) (id:o)\n"
ORDER = "Order Constraints:\n  start resource 'fs' then start resource 'app' (id: o)\n"
COLOCATION = "Colocation Constraints:\n  resource 'app' with resource 'fs' (id: c)\n"
SETS = "Order Set Constraints:\n  Set Constraint: o\n    Resource Set: s\n      Resources: "


class Listings(LintCase):
    def all_of(self, text, *words):
        return sorted(brief(finding) for finding in self.findings(text, *words))

    def test_old_constraints(self):
        self.check_errors(
            [
                ("", UNORDERED, UNPLACED),
                (THEN + WITH,),
                (THEN + "Colocation Constraints:\n  app with fs\n",),
                ("Ordering Constraints:\n  fs then app (Mandatory)\n" + WITH.replace("score:", ""),),
                (THEN.replace("Mandatory", "Optional") + WITH, UNORDERED),
                (THEN.replace("(id", "(non-symmetrical) (id") + WITH, UNORDERED),
                (THEN.replace("kind:Mandatory", "score:0") + WITH, UNORDERED),
                (THEN + WITH.replace("INFINITY", "100"), UNPLACED),
                (WITH + "Ordering Constraints:\n  Resource Sets:\n    set fs app (id:s) (id:o)\n",),
                (
                    WITH + "Ordering Constraints:\n  Resource Sets:\n    set fs app sequential=false\n",
                    UNORDERED,
                ),
                (
                    THEN + "Colocation Constraints:\n  Resource Sets:\n"
                    "    set fs app setoptions score=INFINITY\n",
                ),
                (
                    THEN + WITH + "Ticket Constraints:\n  gone loss-policy=stop ticket=t\n",
                    "unknown-reference gone",
                ),
            ],
            PAIR,
        )

    def test_new_constraints(self):
        self.check_errors(
            [
                (ORDER + COLOCATION + "    score=INFINITY\n",),
                (ORDER + COLOCATION, UNPLACED),
                (ORDER + COLOCATION + "    score=100\n", UNPLACED),
                (ORDER + "    symmetrical=0 kind=Mandatory\n" + WITH, UNORDERED),
                (ORDER.replace("(id: o)", "(id:\n      order-fs-\n      app)") + WITH,),
                (SETS + "'fs', 'app'\n" + WITH,),
                (SETS + "'fs', 'app'\n      sequential=0\n" + WITH, UNORDERED),
                (SETS + "'app'\n    Resource Set: t\n      Resources: 'fs'\n" + WITH, UNORDERED),
                (
                    THEN + WITH + "Ticket Constraints:\n  resource 'gone' depends on ticket 't'\n",
                    "unknown-reference gone",
                ),
            ],
            PAIR,
        )

    def test_a_set_that_pcs_may_have_sorted_is_named(self):
        self.assertIn("not-followed", self.all_of(PAIR + SETS + "'app', 'fs'\n" + WITH))
        self.assertEqual(self.all_of(PAIR + SETS + "'fs', 'app'\n" + WITH), [])

    def test_bans_that_leave_one_node_keep_a_pair_together(self):
        rule = "Rule: score=-INFINITY (id:r)\n        Expression: #uname ne alpha (id:e)"
        for ban in [
            "Resource: {}\n    Disabled on: beta (score:-INFINITY) (role: Started) (id:l)",
            "Resource: {}\n    Disabled on:\n      Node: beta (score:-INFINITY)",
            "Resource pattern: ^({}|x)$\n    Disabled on: beta (score:-INFINITY)",
            "Resource: {}\n    Constraint: l (resource-discovery=never)\n      " + rule,
            "resource '{}' avoids node 'beta' with score INFINITY (id: l)",
            "resource pattern '^{}$' avoids node 'beta' with score INFINITY",
            "resource '{}' (id: l)\n    Rules:\n      " + rule,
        ]:
            with self.subTest(ban):
                text = f"{PAIR}{THEN}Location Constraints:\n  {ban.format('fs')}\n"
                self.assertEqual(self.errors(text), [UNPLACED])
                self.assertEqual(self.errors(f"{text}  {ban.format('app')}\n"), [])

    def test_indentation_tells_a_groups_members(self):
        group = " Group: g\n  Meta Attrs: target-role=Started\n"
        self.check_errors(
            [
                (group + old("fs", MOUNT, 2) + old("app", BIND, 2),),
                (group + old("app", BIND, 2) + old("fs", MOUNT, 2), UNORDERED),
                (group + old("fs", MOUNT, 2) + old("app", BIND), UNORDERED, UNPLACED),
                (group.lstrip() + old("fs", MOUNT, 2) + old("app", BIND), UNORDERED, UNPLACED),
            ],
            HEAD,
        )
        flat = re.sub(r"(?m)^ +", "", group + old("fs", MOUNT))
        self.check_refused(flat, 1, "nothing is indented under g")

    def test_text_from_a_web_page_or_a_terminal(self):
        pasted = re.sub(r"(?m)^ .*", lambda line: line[0].replace(" ", "\xa0"), PAIR + THEN)
        self.assertEqual(self.all_of(pasted), [UNPLACED])
        self.assertEqual(self.all_of((PAIR + THEN).replace("\n", "\r\n")), [UNPLACED])
        self.check_refused(PAIR + THEN.replace("start fs", "\x1b[32mstart fs"), 19, "colour codes")

    def test_fencing_levels_and_tags(self):
        self.ignored = frozenset()
        for levels in [
            " Node: alpha\n  Level 1 - gone\n",
            "  Target: rack=1\n    Level 1 - ipmi,gone\n",
            "  Target (regexp): a.*\n    Level 2: ipmi gone\n",
        ]:
            text = f"{HEAD} Resource: ipmi (class=stonith type=fence_xvm)\nFencing Levels:\n"
            run = self.lint(self.write("input", text + levels))
            self.assertIn("gone is in a fencing level", run.stdout)
        tagged = PAIR + WITH + "Tags:\n base\n   fs\n"
        self.assertEqual(self.errors(tagged + THEN.replace("fs", "base")), [])

    def test_a_master_is_promotable(self):
        drbd = old("disk", "drbd drbd_resource=r0", 2).replace("heartbeat", "linbit")
        for word, expected in ("Master", []), ("Clone", ["clone-options disk"]):
            self.assertEqual(self.errors(f"{HEAD} {word}: ms\n  Meta Attrs: notify=true\n{drbd}"), expected)

    def test_wrapped_and_quoted_values(self):
        for value in '"/srv/a b" (id: a-directory)', "/srv/a b", '"/srv/a b"', '"/srv/a\n      b"':
            text = HEAD + old("a", MOUNT.replace("/srv/data", value))
            other = old("b", "Filesystem device=/dev/vg0/b fstype=xfs directory='/srv/a b'")
            self.assertEqual(self.errors(text + other), ["duplicate-instance a b"])

    def test_what_a_part_does_not_show_goes_unchecked(self):
        resources = old("fs", MOUNT) + old("app", BIND)
        (finding,) = self.findings(resources)
        self.assertEqual((finding["rule"], finding["severity"]), ("not-followed", "warning"))
        self.assertIn("the constraints", finding["message"])
        self.assertEqual(self.all_of(THEN + WITH), ["not-followed"])
        self.assertEqual(self.errors(" Group: g\n" + old("app", BIND, 2) + old("fs", MOUNT, 2)), [UNORDERED])
        files = self.write("a.txt", resources), self.write("b.txt", WITH)
        self.assertIn("[stack-order]", self.lint("--one-cluster", *files).stdout)

    def test_a_part_keeps_the_findings_that_need_no_other(self):
        self.ignored = frozenset()
        text = old("fs", MOUNT) + old("app", BIND) + "Cluster Properties:\n stonith-enabled: "
        self.assertEqual(self.all_of(text + "true\n"), ["not-followed"])
        other = old("logs", MOUNT.replace("data", "logs"))
        self.assertIn("fencing-disabled", [f["rule"] for f in self.findings(other + text + "false\n")])

    def test_prompts(self):
        for prompt in "[root@alpha ~]# ", "$ sudo ", "alpha:~ # ", "root@alpha:~# ", "[alpha etc] ", "# ":
            text = (
                f"{prompt}pcs status\nCluster name: demo\n  * fs (ocf:heartbeat:Filesystem): Started\n"
                f"{prompt}pcs resource show --full\n{old('fs', MOUNT)}{old('app', BIND)}"
                f"{prompt}pcs constraint --full\n"
            )
            with self.subTest(prompt):
                self.assertEqual(self.errors(text), [UNPLACED, UNORDERED])
                self.assertEqual(self.all_of(text + THEN + WITH), ["not-followed"])

    def test_a_strange_line_is_reported_and_not_shown(self):
        run = self.lint(self.write("input", PAIR + "hunter2 and so on\n" + THEN + WITH).name)
        self.assertRegex(run.stdout, r"input:18:1: warning: .*\[not-followed\]")
        self.assertNotIn("hunter2", run.stdout)

    def test_fix_leaves_a_listing_alone(self):
        text = HEAD + " Group: g\n  Meta Attrs: ordered=false\n" + old("fs", MOUNT, 2) + old("app", BIND, 2)
        for listing in text, PAIR, PAIR + WITH.replace("INFINITY", "5"):
            path = self.write("input", listing)
            self.assertEqual(self.lint("--fix", path).returncode, 1)
            self.assertEqual(path.read_text(), listing)

    def printed(self, text):
        """`pcs config` asks corosync's file, or a live cluster, for the name and the nodes."""
        corosync = self.write(
            "corosync",
            "totem {\ncluster_name: demo\n}\nnodelist {\n"
            "node {\nname: alpha\nring0_addr: alpha\nnodeid: 1\n}\n"
            "node {\nname: beta\nring0_addr: beta\nnodeid: 2\n}\n}\n",
        )
        path = self.write("cib.xml", text)
        return cluster_tools.run(self.folder, "pcs", "-f", path, "--corosync_conf", corosync, "config")

    @needs("pcs")
    def test_what_pcs_prints_has_the_findings_of_its_cib(self):
        rule = (
            '<rsc_location id="l{0}" rsc="{0}"><rule id="r{0}" score="-INFINITY" boolean-op="or">'
            '<expression id="e{0}" attribute="#uname" operation="ne" value="alpha"/></rule></rsc_location>'
        )
        pair = primitive("fs", MOUNT) + primitive("app", BIND)
        both = '<resource_set id="p"><resource_ref id="fs"/><resource_ref id="app"/></resource_set>'
        cases = [
            (f'<group id="g">{primitive("app", BIND)}{primitive("fs", MOUNT)}</group>', ""),
            (f'<clone id="c"><group id="g">{pair}</group></clone>', ""),
            (pair, '<rsc_order id="o" first="fs" then="app" symmetrical="false"/>'),
            (pair, '<rsc_colocation id="c" rsc="app" with-rsc="fs" score="INFINITY"/>'),
            (pair, f'<rsc_order id="o">{both}</rsc_order>'),
            (pair, f'<rsc_colocation id="c" score="INFINITY">{both}</rsc_colocation>'),
        ]
        resources, constraints = (
            "".join(self.renamed(case[part], number) for number, case in enumerate(cases)) for part in (0, 1)
        )
        resources += self.renamed(pair, 9)
        constraints += rule.format("fs9") + rule.format("app9")
        for text in cib(resources, constraints), (EXAMPLES / "unsafe.xml").read_text():
            expected = self.all_of(text)
            self.assertIn("stack-order", " ".join(expected))
            self.assertEqual(self.all_of(self.printed(text)), expected)
