from support import cluster_tools, needs
from support.linting import PCS_PAIR, UNORDERED, UNPLACED, LintCase

WITH = "pcs constraint colocation add app with fs\n"
THEN = "pcs constraint order fs then app\n"
SPARE = "pcs resource create spare ocf:pacemaker:Dummy\n"
GROUP = "pcs resource group add g fs app\n"

# These mean the same to pcs, as the last test shows.
COMMANDS = [
    (WITH + "pcs constraint order start fs then start app nonsymmetrical\n", UNORDERED),
    (THEN + "pcs constraint colocation add app with fs 100\n" + WITH, UNPLACED),
    (
        SPARE + "pcs constraint order set fs spare sequential=false require-all=false set app\n"
        "pcs constraint colocation set fs app\n",
        UNORDERED,
    ),
    ("pcs resource group add g app\npcs resource group add g fs --before app\n",),
    (GROUP + "pcs resource group add g fs --after app\n", UNORDERED),
    (GROUP + "pcs resource meta g ordered=false\n" + THEN, UNORDERED),
    (WITH + THEN + "pcs constraint remove order-fs-app-mandatory\n", UNORDERED),
    (
        WITH
        + SPARE
        + "pcs resource group add g fs spare\npcs constraint order g then app\npcs resource ungroup g\n",
        UNORDERED,
    ),
    ("pcs resource clone app\n" + THEN + "pcs constraint colocation add app-clone with fs\n", UNORDERED),
]

# And so do these, as test_agreement.py shows.
CHANGES = [
    ("pcs resource update app device=/usr/share\n",),
    ("pcs resource delete fs\n",),
    (WITH + THEN + "pcs constraint colocation remove fs app\n", UNPLACED),
    (WITH + THEN + "pcs constraint order remove fs\n", UNORDERED),
    (
        WITH
        + "pcs tag create t app\npcs constraint order set fs set t setoptions kind=Mandatory\n",
        UNORDERED,
    ),
]


class Commands(LintCase):
    def test_commands(self):
        self.check_errors(
            COMMANDS
            + CHANGES
            + [
                ("pcs resource update fs fstype=\n" + GROUP, "missing-parameter fs"),
                ("pcs resource delete leftover || true\n" + GROUP,),
                (WITH + "pcs constraint order fs then app kind=Mandtory\n", "invalid-parameter fs app"),
                (
                    GROUP + "pcs constraint order late then g\npcs resource create late Dummy\n",
                    "unknown-reference late",
                ),
                (
                    "pcs cluster setup c alpha addr=192.0.2.1 beta\n"
                    + THEN
                    + "pcs constraint location app avoids beta\n"
                    "pcs constraint location fs rule score=-INFINITY "
                    "'#uname ne alpha and (defined x or #uname eq beta)'\n",
                ),
                (GROUP + "pcs resource bundle reset b\n", "not-followed"),
            ],
            PCS_PAIR,
        )

    def test_each_version_spells_a_promotable_clone(self):
        drbd = "pcs resource create d ocf:linbit:drbd drbd_resource=r0"
        fs = "\npcs resource create fs Filesystem device=/dev/drbd0 directory=/x fstype=xfs\n"
        ties = "pcs constraint order promote {0} then fs\npcs constraint colocation add fs with {1} {0} {2}\n"
        self.check_errors(
            [
                (
                    drbd
                    + "\npcs resource master m d notify=true"
                    + fs
                    + ties.format("m", "master", "INFINITY"),
                ),
                (drbd + " --master meta notify=true" + fs + ties.format("d-master", "Master", ""),),
                (drbd + " promotable notify=true" + fs + ties.format("d-clone", "Promoted", ""),),
                (
                    drbd
                    + " promotable m meta notify=true --future"
                    + fs
                    + ties.format("m", "Promoted", "score=INFINITY"),
                ),
                (
                    drbd + "\npcs resource promotable d" + fs + ties.format("d-clone", "Promoted", ""),
                    "clone-options d",
                ),
            ]
        )

    @needs("pcs", "crm_simulate")
    def test_pcs_agrees(self):
        """All commands go into one script, under names of their own. Then pcs prints it back."""
        text = "".join(
            self.renamed(PCS_PAIR + commands, number) for number, (commands, *_) in enumerate(COMMANDS)
        )
        made = cluster_tools.load(self.write("all.sh", text), self.folder, strict=False)
        expected = self.errors(text)
        self.assertEqual(len(expected), sum(len(row) - 1 for row in COMMANDS))
        self.assertEqual(self.errors(made.read_text()), expected)
        printed = cluster_tools.run(
            self.folder, "pcs", "-f", made, "resource", "config", "--output-format=cmd"
        )
        ties = "".join(
            line + "\n" for line in text.splitlines() if " constraint " in line and " g7 " not in line
        )
        self.assertEqual(self.errors(printed + ties), expected)


class Shell(LintCase):
    def test_what_is_followed(self):
        self.check_errors(
            [
                ('P="sudo -u root /usr/sbin/pcs -f $(mktemp)"\n' + GROUP,),
                (
                    'F=$(mktemp); P="sudo pcs"\n'
                    '$P -f "$F" resource group add g fs app && pcs cluster cib-push $F\n',
                ),
                ("export A='fs app'\npcs resource group add \\\n  g $A >/dev/null 2>&1 || exit 1\n",),
                ('A=app; pcs resource group add g ${LOWER:-f"s"} "$A" # app first?\n',),
                ("{ cd /; (pcs resource group add g fs app); }\n",),
                (
                    GROUP
                    + "for n in 1 2; do ping -c1 $n; done\n"
                    "if ! pcs status; then echo pcs resource delete fs; fi\n",
                ),
                (GROUP + "case $1 in a|b) echo;; (*) :;; esac\nusage() { echo; }\n",),
                (GROUP + "cat >notes <<END\npcs resource delete fs\nit's\nEND\n",),
                (GROUP + 'pcs stonith create f fence_ipmilan password="$FROM_VAULT"\n',),
                ("# " + GROUP + "exit 0\n" + GROUP, UNORDERED, UNPLACED),
            ],
            PCS_PAIR,
        )

    def test_what_cannot_be_followed_is_an_error_at_its_line(self):
        for construct in [
            "ls | xargs pcs resource delete",
            "$TOOL resource delete fs",
            "pcs cluster cib-push other.xml",
            "cibadmin --replace --xml-file x",
            "crm -f other.crm",
            "primitive a Dummy",
            "pcs\u00a0resource delete fs",
        ]:
            with self.subTest(construct):
                found = self.findings(PCS_PAIR + GROUP + construct + "\n")
                self.assertEqual(
                    [(f["rule"], f["line"]) for f in found if f["severity"] == "error"], [("not-followed", 4)]
                )

    def test_nothing_is_run(self):
        self.findings(f"touch ran\n{PCS_PAIR}pcs resource delete $(touch ran)\n")
        self.assertFalse((self.folder / "ran").exists())

    def test_bad_scripts(self):
        for text, line, cause in [
            ("pcs status\n", 0, "no pcs or crm command that configures"),
            (f"{PCS_PAIR}pcs resource create 'x\n", 3, "never closed"),
            (f"{PCS_PAIR}if true; then\n", 3, "has no 'fi'"),
            (f"{PCS_PAIR}done\n", 3, "closes nothing"),
            (PCS_PAIR + "f() { f; }; f\n", 3, "limit of 200"),
            (PCS_PAIR + "echo {1..200}{1..200}\n", 3, "limit of 10000"),
            (PCS_PAIR + "for a in {1..999}; do for b in {1..999}; do a=; done; done\n", 3, "limit of 200000"),
            (PCS_PAIR + "A=aaaaaaaa;" + "A=$A$A;" * 40, 3, "limit of 64 KiB"),
            (PCS_PAIR + "{ " * 200, 3, "limit of 100"),
        ]:
            self.check_refused(text, line, cause)
