"""Helpers for the tests of ocf-lint."""

import json
import re

from support import OCF_LINT, Case

NODES = "node 1: alpha\nnode 2: beta\n"
MOUNT = "Filesystem device=/dev/vg0/data directory=/srv/data fstype=xfs"
BIND = "Filesystem device=/srv/data/app directory=/var/lib/app fstype=none options=bind force_unmount=safe"
CRM_PAIR = f"{NODES}primitive fs {MOUNT}\nprimitive app {BIND}\n"
PCS_PAIR = f"pcs resource create fs {MOUNT}\npcs resource create app {BIND}\n"
UNORDERED = "stack-order app fs"
UNPLACED = "stack-colocation app fs"
# These judge a whole cluster's practice. A case that shows one fault has no fence device and no monitors, so
# each of them counts only in the tests that ask for it.
PRACTICE = frozenset(
    "fencing-disabled no-fence-device unfenceable-node fence-race fence-method-cycle quorum-policy "
    "leftover-move single-node no-monitor unmonitored-role stickiness-beats-colocation set-twice "
    "not-interleaved deprecated-option ignored-constraint".split()
)


def primitive(name, call, provider="heartbeat"):
    """CIB XML for "TYPE name=value ..."."""
    agent, *pairs = call.split()
    values = "".join(
        '<nvpair id="{0}-{1}" name="{1}" value="{2}"/>'.format(name, *pair.split("=", 1)) for pair in pairs
    )
    return (
        f'<primitive id="{name}" class="ocf" provider="{provider}" type="{agent}">'
        f'<instance_attributes id="{name}-p">{values}</instance_attributes></primitive>'
    )


def cib(resources=primitive("fs", MOUNT) + "\n" + primitive("app", BIND), constraints="", more=""):
    return (
        '<cib validate-with="pacemaker-3.9" epoch="1" num_updates="0" admin_epoch="0">\n<configuration>\n'
        '<crm_config/>\n<nodes><node id="1" uname="alpha"/><node id="2" uname="beta"/></nodes>\n'
        f"<resources>\n{resources}\n</resources>\n<constraints>\n{constraints}\n</constraints>\n{more}"
        "</configuration>\n<status/>\n</cib>\n"
    )


def brief(finding):
    return " ".join([finding["rule"], *finding["resources"]])


def without(rules, report):
    """A report in JSON, text or GitHub's annotations, less the warnings of these rules."""
    names = "|".join(rules)
    if report.startswith('{"findings"'):
        whole = json.loads(report)
        kept = [one for one in whole["findings"] if one["severity"] == "error" or one["rule"] not in rules]
        return report if kept == whole["findings"] else json.dumps({**whole, "findings": kept})
    report = re.sub(rf"(?m)^::warning .*,title=(?:{names})::.*\n", "", report)
    report, dropped = re.subn(rf"(?m)^.*: warning: .* \[(?:{names})\]\n(?:.+\n)*\n", "", report)

    def recount(match):
        left = int(match[2]) - dropped
        return f"{match[1]}{left} warning{'s' * (left != 1)}"

    return re.sub(r"(\d+ errors?, )(\d+) warnings?", recount, report)


class LintCase(Case):
    """It lints with the catalogue alone, as a CI without cluster software does."""

    ignored = PRACTICE

    def lint(self, *words, stdin="", agents="/nonexistent"):
        run = self.call(OCF_LINT, *words, stdin=stdin, **({"OCF_ROOT": agents} if agents else {}))
        run.stdout = without(self.ignored, run.stdout)
        return run

    def findings(self, text, *words):
        run = self.lint("--format", "json", *words, self.write("input", text).name)
        self.assertIn(run.returncode, (0, 1), run.stderr)
        found = json.loads(run.stdout)["findings"]
        self.assertEqual(run.returncode, int(any(finding["severity"] == "error" for finding in found)))
        return found

    def errors(self, text, *words):
        return sorted(
            brief(finding) for finding in self.findings(text, *words) if finding["severity"] == "error"
        )

    @staticmethod
    def renamed(text, number):
        """With ids, devices and paths that no other number has."""
        return re.sub(r"(?<![\w$])(fs|app|spare|data|[abcgopt])\b", rf"\g<1>{number}", text)

    def check_errors(self, table, before=""):
        for text, *expected in table:
            with self.subTest(text):
                self.assertEqual(self.errors(before + text), sorted(expected))

    def check_refused(self, text, line, cause):
        with self.subTest(cause):
            run = self.lint(self.write("input", text).name)
            self.assertEqual(run.returncode, 2, run.stdout)
            self.assertIn(f"input:{line}: " if line else "input: ", run.stderr)
            self.assertIn(cause, run.stderr)
