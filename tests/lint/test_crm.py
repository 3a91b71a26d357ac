from support import cluster_tools, needs
from support.linting import BIND, CRM_PAIR, MOUNT, NODES, UNORDERED, UNPLACED, LintCase, primitive

WITH = "colocation c inf: app fs\n"
THEN = "order o fs app\n"
SPARE = "primitive spare Dummy\n"

# These mean the same to crmsh, as the last test shows.
STATEMENTS = [
    (WITH + THEN,),
    ("group g fs app\n",),
    ("group g app fs\n", UNORDERED),
    ("group g fs app meta ordered=false\n", UNORDERED),
    (WITH + "order o inf: fs:start app\n",),
    (WITH + "order o 0: fs app\n", UNORDERED),
    (WITH + "order o Serialize: fs app\n", UNORDERED),
    (WITH + "order o mandatory: fs app symmetrical=false\n", UNORDERED),
    (THEN + "collocation c 999999: app fs\n", UNPLACED),
    (SPARE + WITH + "order o (fs spare) app\n",),
    (SPARE + WITH + "order o [ fs spare ] app\n", UNORDERED),
    (SPARE + WITH + "order o spare ( fs app )\n", UNORDERED),
    (SPARE + THEN + "colocation c inf: fs app spare\n",),
    (SPARE + THEN + "colocation c inf: ( fs app spare )\n", UNPLACED),
    (WITH + "tag t: app\norder o fs t\n",),
    (WITH + 'xml <rsc_order id="o" \\\n  first="fs" then="app" kind="Optional"/>\n', UNORDERED),
    (THEN + "location a app rule -inf: #uname ne alpha\nlocation b fs -inf: beta\n",),
]


class Text(LintCase):
    def test_statements(self):
        self.check_errors(STATEMENTS, CRM_PAIR)

    def test_as_people_type_it(self):
        self.check_errors(
            [
                (f"# the stack\ngroup g fs app\nprimitive fs {MOUNT}  # below\nPRIMITIVE app {BIND}\n",),
                (
                    f"configure\nprim fs {MOUNT}\nprim app {BIND}\ncoloc c INFINITY: app fs\n"
                    "verify\ncommit\nbye\n",
                    UNORDERED,
                ),
                (
                    "primitive b IPaddr2 params @addr\nprimitive a IPaddr2 params $addr:ip=192.0.2.1\n",
                    "duplicate-instance a b",
                ),
                (
                    "primitive a IPaddr2 params $id=p ip=192.0.2.1\nprimitive b IPaddr2 params $id-ref=p\n",
                    "duplicate-instance a b",
                ),
                (
                    "primitive b IPaddr2 params $id-ref=a\nprimitive a IPaddr2 ip=192.0.2.1\n",
                    "duplicate-instance a b",
                ),
                ("primitive a IPaddr2 \\\n# nic=eth0 \\\n  params 'ip=192.0.2.1'\n",),
                (
                    "primitive dlm controld\nclone c dlm meta interleave=true globally-unique=true\n",
                    "clone-options dlm",
                ),
                (
                    "\x1b[33mWARNING\x1b[0m: unrecognized CIB element\nprimitive a IPaddr2\n",
                    "missing-parameter a",
                ),
                (
                    f"primitive fs {MOUNT}\nxml <clone id='c'>{primitive('fs', MOUNT)}</clone>\n",
                    "unsafe-clone fs",
                ),
                (
                    CRM_PAIR
                    + "group g fs app\nxml <meta_attributes id='d.1'><nvpair name='ordered' value='no'/>"
                    "</meta_attributes>\n",
                    UNORDERED,
                ),
            ]
        )

    def test_changes(self):
        self.check_errors(
            [
                (WITH + THEN + "delete o\n", UNORDERED),
                ("group g app\nmodgroup g add fs before app\n",),
                ("group g fs app\nmodgroup g remove app\n", UNORDERED, UNPLACED),
                (WITH + "rename fs disk\n", "stack-order app disk"),
                ("resource param app set device /usr/share\n",),
                ("delete app\n",),
                ("load update other.crm\ngroup g fs app\n", "not-followed"),
            ],
            CRM_PAIR,
        )

    def test_scripts(self):
        pair = (
            f"#!/bin/sh\nC='crm -w configure'\n$C primitive fs {MOUNT}\nsudo crm conf primitive app {BIND}\n"
        )
        self.check_errors(
            [
                ("crm configure group g fs app\ncrm resource start g\n",),
                ("L=fs\ncrm configure <<END\norder o $L app\ncommit\nEND\n", UNPLACED),
                ("cat <<'END' | crm -F\nconfigure\ngroup g app fs\nEND\n", UNORDERED),
                ("crm configure load update - <<END\ngroup g fs app\nEND\n",),
                ("crm configure < more.crm\ncrm configure group g fs app\n", "not-followed"),
                ("$C group g fs app\n$C order o g late\n$C primitive late Dummy\n", "unknown-reference late"),
            ],
            pair,
        )

    def test_positions_are_exact(self):
        text = NODES + 'primitive a IPaddr2 \\\n\tparams nic=eth0 \\\n\t\tip="nine"\n'
        finding = self.findings(text)[0]
        self.assertEqual((finding["rule"], finding["line"], finding["column"]), ("invalid-parameter", 5, 3))

    def test_a_refused_statement_is_one_finding(self):
        for text, line, cause in [
            ("primitive a Dummy\n  params state=/x\n", 2, "lacks the backslash"),
            ("primitive a Dummy\nprimitve b Dummy\n", 2, "did you mean 'primitive'"),
            ('primitive a Dummy \\\n state="/x\n', 2, "never closed"),
            ("primitive a Dummy\norder o ( a\n", 2, "expected ')'"),
            ("colocation c a b\n", 1, "expected a score"),
            ("primitive a Dummy\ngroup g a\ngroup h a\n", 3, "already in g"),
            ("primitive a Dummy\nclone b a\nclone c b\n", 3, "cannot stand inside"),
            ("primitive a Dummy\nprimitive a IPaddr2 ip=192.0.2.1\n", 2, "used twice"),
        ]:
            with self.subTest(cause):
                found = [one for one in self.findings(text + CRM_PAIR + WITH.replace(" c ", " w "))
                         if one["severity"] == "error"]
                self.assertEqual([one["rule"] for one in found], ["refused-command", "stack-order"])
                self.assertEqual(found[0]["line"], line)
                self.assertIn(cause, found[0]["message"])

    def test_bad_text(self):
        for text, line, cause in [
            ("# all one comment\rprimitive a Dummy\r", 1, "lone CR"),
            ("\x1b[33mnode\x1b[0m a\n", 1, "colour codes"),
            ("node a\nxml <primitive \\\n id=x/>\n", 3, "malformed XML"),
            ("location l a rule " + "( " * 200, 1, "limit of 100"),
            ("primitive a Dummy " + "x=y " * 1001, 1, "limit of 1000"),
            ("primitive a Dummy state=" + "x" * 70000, 1, "limit of 64 KiB"),
        ]:
            self.check_refused(text, line, cause)

    @needs("crm", "crm_simulate")
    def test_crmsh_agrees(self):
        """All statements go into one configuration, under names of their own."""
        text = (
            NODES
            + "property stonith-enabled=false\n"
            + "".join(
                self.renamed(CRM_PAIR.removeprefix(NODES) + statements, number)
                for number, (statements, *_) in enumerate(STATEMENTS)
            )
        )
        made = cluster_tools.load(self.write("all.crm", text), self.folder)
        expected = self.errors(text)
        self.assertEqual(len(expected), sum(len(row) - 1 for row in STATEMENTS))
        self.assertEqual(self.errors(made.read_text()), expected)
        self.assertEqual(self.errors(cluster_tools.as_crm_text(made, self.folder)), expected)
