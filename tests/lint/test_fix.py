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
SPARES = "primitive x Dummy\nprimitive y Dummy\n"
PCS_SPARES = "pcs resource create x ocf:heartbeat:Dummy\npcs resource create y ocf:heartbeat:Dummy\n"
X, Y = primitive("x", "Dummy"), primitive("y", "Dummy")

# A file's suffix, and its text, in which «old|new» is all that the fix changes.
FIXES = [
    # A later member of a group cannot follow something else.
    ("crm", CRM_PAIR + SPARES + "group g x app\norder o fs app\n«|colocation g-with-fs inf: g fs\n»"),
    (
        "crm",
        CRM_DRBD + "primitive e ocf:linbit:drbd drbd_resource=r1\nms n e meta notify=true\n"
        "order o m:promote fs:start\ncolocation c inf: fs n:Master\n"
        "«|colocation n-with-m inf: n:Master m:Master\n»",
    ),
    ("crm", CRM_DRBD + "order o m:promote fs:start\ncolocation c inf: fs m:«Slave|Master»\n"),
    # Groups that are kept apart stay so.
    ("crm", CRM_PAIR + SPARES + "group a x« fs|»\ngroup b y«| fs» app\ncolocation c -5000: b a\n"),
    (
        "sh",
        PCS_PAIR + PCS_SPARES + "pcs resource group add a x fs\npcs resource group add b y app\n"
        "pcs constraint colocation add b with a -INFINITY\n«|pcs resource group add b fs --before app\n»",
    ),
    (
        "xml",
        cib(
            f'<group id="a">\n {X}«\n {FS}|»\n</group><group id="b">\n {Y}«|\n {FS}»\n {APP}\n</group>',
            '<rsc_location id="l" rsc="a" node="alpha" score="9"/>'
            '<rsc_location id="m" rsc="b" node="beta" score="9"/>',
        ),
    ),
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

    def test_no_fix_stops_what_could_run(self):
        groups = SPARES + "group a fs x\ngroup b y app\ncolocation c -5000: b a\n"
        for text, reason in [
            (CRM_PAIR.replace("xfs", "xfs meta target-role=Stopped"), "would stop app"),
            (CRM_PAIR + "primitive x Dummy meta target-role=Stopped\norder o x fs\n", "would stop app"),
            (CRM_PAIR.replace("beta", "beta attributes standby=on") + "location l fs -inf: alpha\n", "stop"),
            (CRM_DRBD.replace("notify=true", "notify=true target-role=Slave"), "would stop fs"),
            (CRM_PAIR + SPARES + "colocation c -inf: app x\n", "would let app run only while"),
            (CRM_PAIR + SPARES + "order o fs x\norder p Optional: x fs\n", "would stop app"),
            (
                CRM_PAIR + SPARES + "clone xs x\nlocation l xs -inf: beta\ncolocation c inf: app xs\n",
                "would let app run only while",
            ),
            (CRM_PAIR + "property placement-strategy=balanced\n", "not checked that the two fit"),
            (CRM_PAIR + "rsc_ticket t site: fs\n", "would let app run only while a ticket"),
            (
                CRM_PAIR + SPARES + "property symmetric-cluster=false\ncolocation c inf: x fs\n"
                "location a fs 9: alpha\nlocation b fs 1: beta\nlocation d x 9: alpha\n"
                "location e app 1: alpha\nlocation f app inf: beta\n",
                "would let x run only while",
            ),
            (CRM_PAIR + "location a fs -50: alpha\nlocation b app -50: beta\n", "would stop app"),
            (CRM_PAIR + groups, "move fs into the group of app"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.fixed(text, 1).decode(), text)
                self.assertIn(reason, self.lint("--fix", "input").stderr)

    def test_what_is_stopped_anyway_is_mended(self):
        self.assertIn(b"\norder", self.fixed(CRM_PAIR + "rsc_defaults target-role=Stopped\n"))

    def test_among_many_pairs_only_the_harmful_fixes_are_left_out(self):
        pair = CRM_PAIR.removeprefix(NODES)
        off = pair.replace("xfs", "xfs meta target-role=Stopped")
        text = NODES + "".join(self.renamed(pair if n % 20 else off, n) for n in range(60))
        fixed = self.fixed(text, 1).decode()
        self.assertEqual((fixed.count("\norder "), fixed.count("\ncolocation ")), (57, 57))
        self.assertEqual({error.split()[1] for error in self.errors(fixed)}, {"app0", "app20", "app40"})

    def test_a_large_group_is_sorted_at_once(self):
        names = [f"r{n}" for n in range(150)]
        binds = NODES + "".join(
            f"primitive r{n} Filesystem device=/m/{n - 1} directory=/m/{n} fstype=none options=bind\n"
            for n in range(150)
        )
        text = binds + f"group g {' '.join(reversed(names))}\n"
        self.assertEqual(self.lint(self.write("input", text).name).stdout.count(" r147 r148 r149"), 1)
        self.assertEqual(self.fixed(text).decode(), binds + f"group g {' '.join(names)}\n")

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
