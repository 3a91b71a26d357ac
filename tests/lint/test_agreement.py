"""The real pcs and crmsh play the tests' scripts on a file. The CIB that they make gets the same findings.

test_pcs.py and test_crm.py play their own tables, so that the tools' slow starts are spread over three tests.
"""

import re

from lint.test_fixtures import FIXTURES, cases_of
from lint.test_pcs import CHANGES
from support import cluster_tools, needs
from support.linting import BIND, MOUNT, PCS_PAIR, LintCase, brief

# These are about the text, so a CIB cannot show them. Only the first one's fixtures are worth playing.
ABOUT_THE_TEXT = ["refused-command", "invalid-waiver", "unused-waiver",
                  "not-followed", "unknown-value", "unapplied-change", "broken-continuation"]

PCS_SCRIPT = f"""
pcs cluster setup demo alpha beta
add() {{ pcs resource config "$1" >/dev/null 2>&1 || pcs resource create "$@"; }}
for words in "app {BIND}" "fs {MOUNT}"; do add $words --group g; done
pcs cluster cib work.xml
pcs -f work.xml resource create d ocf:linbit:drbd drbd_resource=r0 promotable meta notify=true
pcs -f work.xml resource create disk Filesystem device=/dev/drbd0 directory=/disk fstype=xfs
pcs -f work.xml constraint colocation add disk with d-clone INFINITY with-rsc-role=Promoted
pcs cluster cib-push work.xml
pcs resource op remove disk monitor
pcs resource create disk ocf:heartbeat:Dummy
pcs resource ban g alpha
pcs resource defaults update resource-stickiness=100
pcs property set no-quorum-policy=ignore
"""

CRM_SCRIPT = f"""
crm -F configure <<END
node 1: alpha
node 2: beta
$(for n in 1 2; do echo "primitive ip$n IPaddr2 ip=192.0.2.1 op monitor interval=10"; done)
primitive fs {MOUNT}
primitive app {BIND}
primitive power stonith:null hostlist=alpha pcmk_host_list=alpha op monitor interval=60
fencing_topology alpha: power
END
if ! crm configure show | grep -q "group g"; then crm -F configure group g app fs; fi
crm resource ban g alpha
"""


def fixture_cases(suffix):
    for path in sorted(FIXTURES.glob("*" + suffix)):
        if path.stem not in ABOUT_THE_TEXT[1:]:
            for name, title, text in cases_of(path.stem):
                # What a comment tells the linter does not reach the CIB.
                if name == path.name and "ocf-lint:" not in text:
                    yield f"{name}: {title}", text


class Agreement(LintCase):
    ignored = set()

    def verdict(self, text):
        """In an order that neither form decides."""
        found = self.findings(text, "--for", "pcs=0.11.5", "--for", "crmsh=4.4", "--for", "pacemaker=2.1.5")
        return sorted(" ".join([one["severity"], *sorted(brief(one).split())])
                      for one in found if one["rule"] not in ABOUT_THE_TEXT)

    def check_script(self, text):
        # No cluster may be set up here, so crm lists its nodes in the file.
        played = re.sub(r"pcs cluster setup \S+ (.*)", r"printf 'node %s\\n' \1 | crm -F configure", text)
        made = cluster_tools.load(self.write("script.sh", played + "true\n"), self.folder, strict=False)
        expected = self.verdict(made.read_text())
        self.assertEqual(self.verdict(text), expected)
        return expected

    @needs("pcs", "crm", "crm_simulate")
    def test_scripts(self):
        changes = "".join(self.renamed(PCS_PAIR + text, number) for number, (text, *_) in enumerate(CHANGES))
        for text in PCS_SCRIPT, CRM_SCRIPT, changes:
            with self.subTest(text):
                self.assertTrue(any("stack-order" in one for one in self.check_script(text)))

    @needs("pcs", "crm", "crm_simulate")
    def test_pcs_fixtures(self):
        for title, text in fixture_cases(".pcs"):
            with self.subTest(title):
                self.check_script(text)

    @needs("crm")
    def test_crm_fixtures(self):
        """One crm loads each case in turn and saves it as XML."""
        cases = list(fixture_cases(".crm"))
        batch = ["configure"]
        for number, (_, text) in enumerate(cases):
            self.write(f"{number}.crm", text)
            batch += [f"load update {number}.crm", f"save xml {number}.xml", "refresh"]
        self.write("batch", "\n".join(batch) + "\n")
        self.write("empty.xml", cluster_tools.EMPTY_CIB)
        cluster_tools.run(self.folder, "bash", "-c", "crm --force -f batch 2>&1; true",
                          CIB_file=str(self.folder / "empty.xml"))
        played = 0
        for number, (title, text) in enumerate(cases):
            made = self.folder / f"{number}.xml"
            # crm mends a dash in a parameter's name as it loads. In text that it printed, that is a fault.
            if made.exists() and "<primitive" in made.read_text() and "cidr-netmask" not in text:
                played += 1
                with self.subTest(title):
                    self.assertEqual(self.verdict(text), self.verdict(made.read_text()))
        self.assertGreater(played, len(cases) * 0.9)
