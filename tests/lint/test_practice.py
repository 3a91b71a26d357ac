"""What the fixtures, which are mostly crm text, cannot show of the rules on a whole cluster."""

from support.linting import NODES, LintCase, brief, cib

LEVEL = '<fencing-topology><fencing-level id="l" {} index="1" devices="only-alpha"/></fencing-topology>'
DEVICES = (
    '<primitive id="any" class="stonith" type="fence_virsh"/>'
    '<primitive id="only-alpha" class="stonith" type="fence_virsh"><instance_attributes id="p">'
    '<nvpair id="list" name="pcmk_host_list" value="alpha"/></instance_attributes></primitive>'
)
CLONE = (
    '<clone id="c"><meta_attributes id="m"><nvpair id="n" name="clone-node-max" value="2"/></meta_attributes>'
    '<primitive id="a" class="ocf" provider="pacemaker" type="Dummy"/></clone>'
)


class Practice(LintCase):
    ignored = frozenset({"no-monitor", "fence-race", "no-fence-device"})

    def briefs(self, text, *words):
        return [f"{one['severity']} {brief(one)}" for one in self.findings(text, *words)]

    def test_the_fencing_levels_of_a_cib(self):
        beta_is_lost = ["warning unfenceable-node only-alpha"]
        for target, expected in [
            ('target="alpha"', []),
            ('target="beta"', beta_is_lost),
            ('target-pattern="^a"', []),
            ('target-pattern="a$"', beta_is_lost),
            ('target-attribute="rack" target-value="1"', []),
            ('target-attribute="rack" target-value="2"', beta_is_lost),
        ]:
            with self.subTest(target):
                rack = '<instance_attributes id="r"><nvpair id="v" name="rack" value="2"/>'
                text = cib(DEVICES, more=LEVEL.format(target))
                text = text.replace('uname="beta"/>', f'uname="beta">{rack}</instance_attributes></node>')
                self.assertEqual(self.briefs(text), expected)

    def test_the_feature_set_gives_the_version_unless_the_user_does(self):
        old, new = (cib(CLONE).replace("<cib ", f'<cib crm_feature_set="3.{at}.1" ') for at in (16, 20))
        self.assertEqual(self.briefs(old), ["error invalid-clone c"])
        self.assertIn("Pacemaker 2.1", self.findings(old)[0]["why"])
        self.assertEqual(self.briefs(new), [])
        self.assertEqual(self.briefs(old, "--for", "pacemaker=3.0"), [])

    def test_drbds_quorum_stands_in_for_fencing(self):
        text = (
            f"{NODES}primitive disk ocf:linbit:drbd drbd_resource=r0\n"
            "clone disks disk meta promotable=true notify=true\nproperty stonith-enabled=false\n"
        )
        for quorum, is_reported in ("off", True), ("majority", False):
            hosts = "".join(f"on {node} {{ node-id {at}; }} " for at, node in enumerate("abc"))
            self.write("r0.res", f"resource r0 {{ options {{ quorum {quorum}; }} {hosts}}}\n")
            found = self.briefs(text, "--one-cluster", "r0.res")
            self.assertEqual("warning fencing-disabled" in found, is_reported, found)

    def test_a_fence_password_is_never_shown(self):
        device = "stonith:fence_ipmilan params password=hush1 password=hush2 paswd=hush3 method=cycle"
        self.write("input", f"{NODES}primitive a {device}\n")
        for form in "text", "json", "sarif", "github":
            report = self.lint("--format", form, "input").stdout
            self.assertIn("set-twice", report)
            self.assertNotIn("hush", report)
