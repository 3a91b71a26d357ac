import os
import random

from support import cluster_tools, needs
from support.linting import (
    BIND,
    CRM_PAIR,
    MOUNT,
    NODES,
    PCS_PAIR,
    UNORDERED,
    UNPLACED,
    LintCase,
    cib,
    primitive,
)

FS, APP = primitive("fs", MOUNT), primitive("app", BIND)
CRM_WITH = "colocation c inf: app fs\n"
PCS_WITH = "pcs constraint colocation add app with fs\n"
XML_WITH = '<rsc_colocation id="c" rsc="app" with-rsc="fs" score="INFINITY"/>\n'
ON_DRBD = "fs Filesystem device=/dev/drbd/by-res/r0/0 directory=/x fstype=xfs\n"
CRM_DRBD = (
    f"{NODES}primitive d ocf:linbit:drbd drbd_resource=r0\nms m d meta notify=true\nprimitive {ON_DRBD}"
)
PCS_DRBD = (
    "pcs resource create d ocf:linbit:drbd drbd_resource=r0 promotable m notify=true\n"
    f"pcs resource create {ON_DRBD}"
)

# A file's suffix, and its text, in which «old|new» is all that the fix changes.
FIXES = [
    ("crm", CRM_PAIR + CRM_WITH + "order o «app:stop fs:stop|fs app»\n"),
    ("sh", PCS_PAIR + PCS_WITH + "pcs constraint order «stop app then stop fs|fs then app»\n"),
    (
        "sh",
        PCS_PAIR + "pcs resource clone app apps\npcs constraint order fs then apps\n"
        "pcs constraint colocation add «Started fs with apps|apps with fs»\n",
    ),
    (
        "xml",
        cib(
            f'{FS}<clone id="apps">{APP}</clone>',
            '<rsc_order id="o" first="«apps" then="fs|fs" then="apps»"/>'
            '<rsc_colocation id="c" rsc="«fs" with-rsc="apps|apps" with-rsc="fs»" score="INFINITY"/>',
        ),
    ),
    (
        "crm",
        CRM_DRBD + "primitive x Dummy\norder a x m\norder o m:promote fs:start\n"
        "colocation c inf: fs m:Master\n«|order m-after-x Mandatory: x:start m:promote\n»",
    ),
    (
        "crm",
        CRM_PAIR.replace("xfs", "tmpfs") + "primitive x Dummy\nclone xs x\n"
        "clone fss fs meta interleave=true\n"
        "order a xs fss\norder b xs app\norder o fss app\ncolocation c inf: app fss\n"
        "«|colocation fss-with-xs inf: fss xs\n»",
    ),
    (
        "crm",
        CRM_PAIR
        + "«|order app-after-fs Mandatory: fs app\ncolocation app-with-fs inf: app fs\n»property a=b\n",
    ),
    ("crm", CRM_PAIR + CRM_WITH + "order o «Optional|Mandatory»: fs \\\n  app« symmetrical=false|»\n"),
    ("crm", CRM_PAIR + CRM_WITH + "order o «app fs|fs app»\n"),
    ("crm", CRM_PAIR + "primitive x Dummy\ngroup g «app x  fs|x fs  app» meta target-role=Started\n"),
    ("crm", CRM_DRBD + "order o m«|:promote» fs«|:start»\ncolocation c «50|inf»: fs m«|:Master»\n"),
    ("sh", PCS_PAIR + PCS_WITH + "pcs constraint order «app then fs|fs then app»« nonsymmetrical|»\n"),
    ("sh", PCS_PAIR + "pcs resource group add g «app fs|fs app»\npcs resource meta g ordered=«false|true»\n"),
    (
        "sh",
        PCS_DRBD + "pcs constraint order «start|promote» m then fs\n"
        "pcs constraint colocation add fs with «|Promoted »m «9|INFINITY»\n",
    ),
    (
        "sh",
        f"F=x\npcs cluster cib $F\n  sudo pcs -f $F resource create app {BIND} --group g\n"
        f"  sudo pcs -f $F resource create fs {MOUNT} --group g # last\n"
        "«|  sudo pcs -f $F resource group add g app --after fs\n»pcs cluster cib-push $F\n",
    ),
    (
        "sh",
        PCS_PAIR
        + "pcs constraint order fs then app«| && pcs constraint colocation add app with fs» && echo done\n",
    ),
    (
        "sh",
        f"crm -F configure primitive fs {MOUNT}\ncrm -F configure primitive app {BIND}\n"
        f"crm -F configure {CRM_WITH}"
        "«|crm -F configure order app-after-fs Mandatory: fs app\n»",
    ),
    (
        "xml",
        cib(constraints=XML_WITH + "<rsc_order id='o' first='fs' then='app' kind='«Serialize|Mandatory»'/>"),
    ),
    ("xml", cib(f'<group id="g">\n«<!-- the top -->\n{APP}\n{FS}|{FS}\n<!-- the top -->\n{APP}»\n</group>')),
    (
        "xml",
        cib(
            constraints=XML_WITH + "<!-- </constraints> -->«|\n"
            '<rsc_order id="app-after-fs" first="fs" then="app" kind="Mandatory"/>»'
        ),
    ),
]


def side(marked, index):
    first, *rest = marked.split("«")
    return first + "".join(piece.split("»")[0].split("|")[index] + piece.split("»")[1] for piece in rest)


class Fixes(LintCase):
    def fixed(self, content, status=0):
        path = self.write("input", content)
        run = self.lint("--fix", "input")
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        result = path.read_bytes()
        self.lint("--fix", "input")
        self.assertEqual(path.read_bytes(), result, "a second run changed it")
        return result

    def test_only_the_fix_changes_however_the_file_is_saved(self):
        savings = [
            str.encode,
            lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
            lambda text: text.rstrip("\n").encode(),
            lambda text: text.encode("utf-16"),
        ]
        for _, marked in FIXES:
            for save in savings:
                with self.subTest(marked):
                    self.assertEqual(self.fixed(save(side(marked, 0))), save(side(marked, 1)))

    @needs("patch")
    def test_the_diff_applies_and_changes_nothing_itself(self):
        for _, marked in FIXES:
            with self.subTest(marked):
                path = self.write("input", side(marked, 0).rstrip("\n"))
                run = self.lint("--diff", "input")
                self.assertEqual((run.returncode, path.read_text()), (1, side(marked, 0).rstrip("\n")))
                self.assertEqual(self.call("patch", "-p0", "--fuzz=0", stdin=run.stdout).returncode, 0)
                self.assertEqual(path.read_text(), side(marked, 1).rstrip("\n"))

    @needs("crm", "pcs", "crm_simulate")
    def test_the_real_tools_accept_the_result(self):
        for suffix, marked in FIXES:
            with self.subTest(marked):
                made = cluster_tools.load(self.write(f"fixed.{suffix}", side(marked, 1)), self.folder)
                self.assertEqual(self.errors(made.read_text()), [])

    def test_without_a_fix_the_file_is_left_alone(self):
        for text in [
            "primitive x Dummy\norder a app x\norder b x fs\n",
            "colocation c -inf: app fs\n",
            "load update constraints.crm\n",
            "location a app -inf: alpha\nlocation b fs -inf: beta\n",
        ]:
            with self.subTest(text):
                self.assertEqual(self.fixed(CRM_PAIR + text, 1).decode(), CRM_PAIR + text)
                self.assertIn("no fix for app on fs", self.lint("--fix", "input").stderr)

    def test_mode_and_links_are_kept(self):
        target = self.write("real/cluster.sh", PCS_PAIR, 0o751)
        (self.folder / "link").symlink_to(target)
        self.assertEqual(self.lint("--fix", "link").returncode, 0)
        self.assertIn("constraint order", target.read_text())
        self.assertEqual((target.stat().st_mode & 0o7777, os.listdir(target.parent)), (0o751, ["cluster.sh"]))

    def test_a_cib_without_constraints_gets_the_section(self):
        for section in "<constraints/>", "":
            text = cib().replace("<constraints>\n\n</constraints>", section)
            self.assertEqual(self.fixed(text).count(b"<constraints>"), 1)

    def test_no_id_becomes_shell_code(self):
        text = PCS_PAIR.replace("create app", "create 'a;touch x'")
        self.assertEqual(self.fixed(text, 1).decode(), text)

    def test_the_fix_goes_where_the_constraints_are(self):
        self.write("constraints.crm", CRM_WITH)
        resources = self.write("resources.crm", CRM_PAIR)
        self.assertEqual(
            self.lint("--fix", "--one-cluster", "constraints.crm", "resources.crm").returncode, 0
        )
        self.assertEqual(resources.read_text(), CRM_PAIR)

    def test_a_shuffled_stack_is_mended(self):
        chance = random.Random(1)
        for _ in range(25):
            paths = ["/m"]
            for number in range(1, 7):
                paths.append(f"{chance.choice(paths)}/{number}")
            names = [f"r{number}" for number in range(7)]
            text = NODES + "".join(
                f"primitive {name} Filesystem device=/dev/v/{name} directory={path} fstype=xfs\n"
                for name, path in zip(names, paths)
            )
            text += "group g " + " ".join(chance.sample(names, 7)) + "\n"
            with self.subTest(text):
                self.assertEqual(self.fixed(text).count(b"\n"), text.count("\n"))

    def test_waived_findings_are_not_mended(self):
        text = CRM_PAIR + "# ocf-lint: allow stack-order app because it waits\n"
        self.assertEqual(self.errors(text), [UNPLACED])
        self.assertNotIn(b"\norder", self.fixed(text))
        self.assertIn(UNORDERED, self.errors(CRM_PAIR))
