"""Scripts as people write them. bash itself says what each construct means."""

import subprocess

from support import OCF_LINT, needs
from support.linting import BIND, CRM_PAIR, MOUNT, PCS_PAIR, UNORDERED, UNPLACED, LintCase, brief

REVERSED = "pcs resource group add g app fs\n"
GROUP = "pcs resource group add g fs app\n"
MAKE = 'make() { pcs resource create "$1" IPaddr2 ip="$1"; }\n'

# Each calls `make` with some names.
CONSTRUCTS = [
    "for a in x y; do for b in 1 2; do make r$a$b; done; done",
    "for n in r{1..3} s{a,b{1,2}} t{08..10}; do make $n; done",
    "for n in $(seq 2 2 6) `seq -w 9 10`; do make r$n; done",
    "for ((i = 0; i < 6; i += 2)); do make r$((i * 2 + 1)); done",
    "i=0; while [ $i -lt 3 ]; do make r$i; i=$((i + 1)); done; until ((i-- == 2)); do make s$i; done",
    'for n in a b c d; do [ $n = b ] && continue; [[ $n == d* ]] && break; make "r$n"; done',
    'A=(a "b" # one\n c); A+=(d); for i in "${!A[@]}"; do make r${A[$i]}$i; done; make n${#A[@]}${A[-1]}',
    'declare -A M=([a]=x); M[b]=y; for k in "${!M[@]}"; do make "$k${M[$k]}"; done',
    'f() { local n=$1; shift; make $n$#; for a; do make "$n$a"; done; }; n=r; f s 3 4; make $n',
    'run() { echo "+ $*" >&2; "$@"; }; function g { run make r1; return 1; make r2; }; g || make r3',
    'P=/srv/a.b.c; make ${P##*/}; make r${P#*.}; N=${P%%.*}; make x${N//\\//_}',
    'N=/srv; make ${N:1:3}; N=ab; make ${N^^}',
    'E=; make ${E:-r1}; make r2${E:+x}; : ${F:=r3}; V=F; make ${!V}',
    'L=; [ -z "$L" ] && for n in a b; do L="$L r$n"; done; make $L',
    "for n in a b c; do case $n in a | x) make r1;; [b]) make r2;; *) make r3;; esac; done",
    'if [ -z "" ] && ! false; then make r1; elif true; then make r2; else make r3; fi',
    'while IFS=: read -r a b; do make "$a$b"; done <<END\nr:1\ns:2\nEND',
    'IFS=, read -ra A <<<"r1,r2"; for n in "${A[@]}"; do make $n; done',
    'printf "r%02d\\n" 1 2 | while read n; do make $n; done; N=a; (N=b); make r$N',
    "name() { echo r$1; }; make $(name 1); make $(basename /a/r2); eval 'make r3'",
    "make $(echo a:r1 | cut -d: -f2); make $(echo a r2 | awk '{print $2}'); make $(echo r,3 | tr , _)",
    "N=1; cat >more.sh <<END\nmake r$N\nmake s\\$N\nEND\nN=2; . ./more.sh",
]


class ScriptCase(LintCase):
    def found(self, text, *words):
        return sorted(f"{one['severity']} {brief(one)}" for one in self.findings(text, *words))

    def check(self, table, before=""):
        """Only findings on the reading, and errors, count."""
        for text, *expected in table:
            with self.subTest(text):
                found = [one for one in self.found(before + text) if "hazardous" not in one]
                self.assertEqual([one for one in found if "short-timeout" not in one], sorted(expected))


class Constructs(ScriptCase):
    @needs("bash")
    def test_bash_agrees(self):
        for text in CONSTRUCTS:
            with self.subTest(text):
                run = subprocess.run(["bash", "-c", 'make() { echo "$1"; }\n' + text], cwd=self.folder,
                                     capture_output=True, text=True)
                self.assertTrue(run.stdout, run.stderr)
                self.assertEqual(self.found(MAKE + text + "\n"),
                                 sorted(f"error invalid-parameter {name}" for name in run.stdout.split()))

    def test_other_ways_to_reach_the_tool(self):
        self.check(
            [
                (text, "error " + UNORDERED)
                for text in [
                    "ssh -o BatchMode=yes root@$NODE -- sudo 'pcs resource group add g app fs'\n",
                    f"ssh alpha <<END\n{REVERSED}END\n",
                    f"cat >a.sh <<'END'\n{REVERSED}END\nscp a.sh alpha:\nssh alpha sudo bash a.sh\n",
                    "echo pcs resource group add g app fs | sh\n",
                    f"$SUDO {REVERSED}",
                    "pcs $OPTIONS resource group add g app fs\n",
                    "PCS=$(which pcs); $PCS resource group add g app fs\n",
                    f"cd /tmp && {REVERSED}",
                    f"OUT=$({REVERSED})\n",
                    "echo 'group g app fs' >g.crm\ncrm configure load update g.crm\n",
                    "printf '%s\\n' configure 'group g app fs' | crm\n",
                ]
            ],
            PCS_PAIR,
        )

    def test_guards_are_no_findings(self):
        make = f"pcs resource create app {BIND}"
        self.check(
            [
                (text + "\n" + REVERSED, "error " + UNORDERED)
                for text in [
                    f"pcs resource config app >/dev/null 2>&1 || {make}",
                    f"if ! pcs status | grep -q app; then {make}; fi",
                    f"if pcs resource show app; then pcs resource update app fstype=x; else {make}; fi",
                    f"pcs resource show app\nif [ $? -ne 0 ]; then {make}; fi",
                    f'N=$(pcs status | grep -c app)\n[ "$N" = 0 ] && {make}',
                    f"{make}\npcs resource config app || {make}\npcs status | grep app || {make}",
                    f"if ! {make}; then pcs resource delete fs; exit 1; fi",
                    f'[ "$(id -u)" = 0 ] || exit 1\nuntil pcs status; do sleep 1; done\n{make}',
                    f"{make}\nnever() {{ pcs resource delete fs; }}",
                ]
            ],
            f"pcs resource create fs {MOUNT}\n",
        )

    def test_what_is_assumed_is_a_warning(self):
        assumed, unordered = "warning not-followed", "error " + UNORDERED
        self.check(
            [
                (f"if [ -e x ]; then {REVERSED}fi\n", assumed, unordered),
                (f"if [ -e x ]; then {GROUP}else {REVERSED}fi\n", assumed),
                (f"case $1 in a) pcs resource disable fs;; b) {REVERSED};; esac\n", assumed, unordered),
                (f"{REVERSED}[ -e x ] && pcs resource delete fs\n", assumed, unordered),
                (f"f() {{ [ -e x ] && return; false; }}\nif f; then {REVERSED}fi\n", assumed, unordered),
                (f'setup() {{ {REVERSED}}}\n"$1"\n', assumed, unordered),
                (f"retry 3 {REVERSED}", assumed, unordered),
                (f". ./settings\n{REVERSED}", assumed, unordered),
                (f"{GROUP}pcs $1 delete fs\n", assumed),
                (f'{GROUP}eval "$1"\n', assumed),
                (f"{GROUP}[ a = a ] && exit\n{REVERSED}", assumed),
            ],
            PCS_PAIR,
        )
        self.check([(f'D=\n[ -z "$D" ] && exit 1\n{PCS_PAIR}{REVERSED}', assumed, unordered)])

    def test_a_fix_goes_behind_a_loop(self):
        path = self.write("a.sh", f"pcs resource create fs {MOUNT}\nfor n in app; do\n"
                                  f"    pcs resource create $n {BIND}\ndone\n")
        self.assertEqual(self.lint("--fix", path.name).returncode, 0)
        self.assertIn("done\npcs constraint ", path.read_text())

    def test_no_command_is_added_where_it_would_run_otherwise(self):
        last = f"pcs resource create fs {MOUNT}\n%s\n"
        create = f"pcs resource create app {BIND}"
        for text in [
            f'run() {{ if [ "$DRY" = 1 ]; then echo "$@"; else "$@"; fi; }}\nrun {create}',
            f'case "$1" in\n  setup) {create};;\nesac',
            f"A=yes\nif [ $A = yes ]; then\n  {create}\nfi",
            f"f() {{ sudo {create}; }}\nf",
            f"f() {{ local CIB_file=t.xml; {create}; }}\nf",
            f"CIB_file=t.xml {create}",
            f"exec {create}",
            f"sshpass -p hunter2 {create}",
            "N=${1:-app}\n" + create.replace("create app", "create $N"),
            f'if [ -e /x ]; then {create}; fi\npcs resource meta fs priority=1',
        ]:
            with self.subTest(text):
                path = self.write("a.sh", last % text)
                run = self.lint("--fix", path.name)
                self.assertEqual((run.returncode, path.read_text()), (1, last % text))
                self.assertIn("no statement can safely be added", run.stderr)
                self.assertNotIn("hunter2", run.stdout + run.stderr)

    def test_what_is_left_out_is_a_gap(self):
        add = "pcs resource create ip IPaddr2 ip=192.0.2.1"
        for text in [
            f'if [ "${{WITH_IP:-no}}" = yes ]; then {add}; fi',
            f'f() {{ {add}; }}\ncase "${{1:-status}}" in setup) f;; status) pcs status;; esac',
            f'[ "${{WITH_IP:-no}}" = yes ] && {add}',
            f"if pcs resource config x; then {add}; else pcs resource create x Dummy; fi",
            f"f() {{ if ! pcs resource config x; then pcs resource create x Dummy; return; fi; {add}; }}\nf",
            f"f() {{ {add}; }}\nretry 3 f",
            "pcs resource update fs device=$DEVICE",
        ]:
            with self.subTest(text):
                run = self.lint("--strict", self.write("a.sh", f"{PCS_PAIR}{GROUP}{text}\n").name)
                self.assertEqual(run.returncode, 1)
                self.assertIn("; 1 place not followed", run.stdout)

    def test_crm_resource_leaves_a_move_behind(self):
        moved = f"{PCS_PAIR}{GROUP}crm_resource -r g -M -N beta\n"
        for text, is_left in (moved, True), (moved + "crm_resource --resource g --clear\n", False):
            run = self.call(OCF_LINT, "-", stdin=text, OCF_ROOT="/nonexistent")
            self.assertEqual("[leftover-move]" in run.stdout, is_left, run.stdout)


class UnknownValues(ScriptCase):
    def test_only_the_value_is_unknown(self):
        unknown = "warning unknown-value"
        self.check(
            [
                (f"pcs resource update fs device=$D\n{REVERSED}", unknown, "error " + UNORDERED),
                (f"pcs resource update app device=/srv/data/$D\n{REVERSED}", unknown, "error " + UNORDERED),
                ("pcs resource update fs directory=$(cat d)\n", unknown),
                ("pcs resource update fs directory=$D\npcs resource update app directory=$D\n", unknown),
                (f"{GROUP}pcs resource update fs op monitor interval=$I\n", unknown),
                ("pcs resource delete app\npcs resource update fs fstype=$T\n"
                 "pcs resource clone fs\n", unknown),
                ("pcs constraint order fs then app kind=$X\n"
                 "pcs constraint colocation add app with fs $X\n", unknown),
                ("pcs constraint order $X then app\npcs constraint colocation add app with $X\n", unknown),
                (f"{REVERSED}pcs constraint location g avoids $NODE\n", unknown, "error " + UNORDERED),
                (f"{REVERSED}pcs constraint order $X then g\n", unknown, "error " + UNORDERED),
                ("pcs resource group add $G app fs\n", unknown, "error " + UNORDERED),
                (f"{GROUP}pcs resource create a IPaddr2 $OPTIONS\n", unknown),
                (f"{GROUP}pcs resource create a $AGENT\n", unknown),
                (f"{GROUP}for n in $LIST; do pcs resource create a-$n Dummy; done\n"
                 "pcs constraint order a-1 then g\n", unknown),
                (f"{GROUP}pcs resource create a IPaddr2 ip={{{{ vip | default('x') }}}}\n", unknown),
                (f"{GROUP}pcs resource create a IPaddr2 ip=<your address>\n", unknown),
                (f"{GROUP}crm configure <<END\nprimitive a IPaddr2 params ip=$1\nEND\n", unknown),
                (f"{GROUP}pcs resource create d ocf:linbit:drbd drbd_resource=r0 "
                 "promotable notify=$N\n", unknown),
            ],
            PCS_PAIR,
        )

    def test_values_can_be_given(self):
        for text in ["", "A=$1\n", "A=$(hostname -i)\n", "A=\n"]:
            with self.subTest(text):
                text += "pcs resource create a IPaddr2 ip=$A\n"
                self.assertEqual(self.found(text, "--set", "A=192.0.2.1"), [])
                self.assertEqual(self.found(text, "--set", "A=x"), ["error invalid-parameter a"])

    def test_no_password_is_shown(self):
        make = "pcs stonith create f fence_ipmilan ip=$IP password"
        for text in [
            f"{make}=hunter2 stray\n",
            f"P=hunter2\nssh alpha \"{make}=$P\"\nssh alpha \"{make}=hunter2 port=2\"\n",
            f"if [ $P = hunter2 ]; then {make}=${{P:-hunter2}}; fi\n",
            "crm configure <<END\nprimitive f stonith:fence_ipmilan password=a hunter2\nEND\n",
            "primitive f stonith:fence_ipmilan password='hunter2\n",
        ]:
            for form in "text", "json", "sarif":
                with self.subTest(text):
                    run = self.lint("--format", form, self.write("input", text).name)
                    self.assertIn(run.returncode, (0, 1), run.stderr)
                    self.assertNotIn("hunter2", run.stdout + run.stderr)


class Refusals(ScriptCase):
    def test_the_rest_is_checked(self):
        self.check(
            [
                (text + "\n" + REVERSED, "error " + UNORDERED, f"error refused-command{names}")
                for text, names in [
                    ("pcs resource create fs Dummy", " fs"),
                    ("pcs resource create a Dummy stray\npcs resource clone a\n"
                     "pcs constraint order a-clone then fs", " a"),
                    ("pcs resoure create a Dummy", " a"),
                    ("pcs resource craete a Dummy", ""),
                    ("pcs stonith level add 10 alpha f", ""),
                ]
            ]
            + [
                ("pcs constraint order fs app\n", "error refused-command fs app"),
                ("pcs constraint order fs\n", "error refused-command fs",
                 "error " + UNORDERED, "error " + UNPLACED),
            ],
            PCS_PAIR,
        )

    def test_another_script_may_push(self):
        self.write("push.sh", "pcs cluster cib-push work.xml\n")
        text = "pcs -f work.xml resource create a Dummy\n"
        self.assertEqual(self.found(text), ["warning unapplied-change"])
        run = self.lint("--one-cluster", "input", "push.sh")
        self.assertEqual((run.returncode, "unapplied-change" in run.stdout), (0, False))


class Versions(ScriptCase):
    def test_pcs(self):
        make = "pcs resource create d ocf:linbit:drbd drbd_resource=r0 "
        [finding] = self.findings(make + "promotable meta notify=true\n")
        self.assertEqual(brief(finding), "clone-options d")
        self.assertIn("--future", finding["why"])
        for keyword, version, is_refused in [
            ("promotable", "0.9", True),
            ("promotable", "0.12", False),
            ("master", "0.9", False),
            ("master", "0.11", True),
        ]:
            found = self.findings(f"{make}{keyword} notify=true\n", "--for", "pcs=" + version)
            self.assertEqual([f"version {version} " in one["message"] for one in found], [True] * is_refused)

    def test_crmsh(self):
        text = ("crm configure primitive d ocf:linbit:drbd drbd_resource=r0\n"
                "crm configure clone c d meta notify=true\n")
        self.assertEqual(self.errors(text, "--for", "crmsh=4.4"), ["clone-options d"])
        self.assertEqual(self.found(text, "--for", "crmsh=4.5"), [])
        [doubt] = [one for one in self.findings(text) if one["rule"] == "clone-options"]
        self.assertEqual(doubt["severity"], "warning")
        self.assertIn("crmsh 4.4", doubt["why"])
        loaded = text.replace("crm configure ", "")
        self.assertEqual(self.errors(loaded, "--for", "crmsh=4.5"), ["clone-options d"])


class Transcripts(ScriptCase):
    def test_prompts(self):
        lines = [line.replace(" dir", " \\\n> dir") for line in (PCS_PAIR + REVERSED).splitlines(True)]
        output = "Assumed agent name 'ocf:heartbeat:Filesystem' (deduced\n  * it's done\n"
        for prompt in ["[root@n1 ~]# ", "root@n1:/etc# ", "n1:~ # ", "n1# ", "me@n1:~$ sudo ", "# ", "$ "]:
            with self.subTest(prompt):
                text = "".join(prompt + line + output for line in lines)
                self.assertEqual(self.errors(text), [UNORDERED])
                self.assertEqual(self.errors(text.replace(" ", "\u00a0")), [UNORDERED])
                found = self.findings(text.replace("\n", "\r\n"))
                self.assertEqual([one["line"] for one in found if one["rule"] == "stack-order"], [5])

    def test_a_command_behind_another_prompt_is_named(self):
        self.check([(f"$ pcs resource create a Dummy\n(n1) {GROUP}", "warning not-followed")])

    def test_crm(self):
        both = UNORDERED, UNPLACED
        typed = "".join(f"crm(live/n1)configure# {line}\n" for line in CRM_PAIR.splitlines())
        self.check_errors(
            [
                (f"n1:~ # crm configure show\n{CRM_PAIR}n1:~ # crm status\nStack: x\n", *both),
                (f"crm(live)# configure\n{typed}crm(live)configure# show\n"
                 f"{CRM_PAIR}group g app fs\nbye\n", UNORDERED),
                (f"{typed}crm(live)resource# param app set device /usr/share\n",),
                (f"crm configure\n{CRM_PAIR}group g app fs\ncommit\n", UNORDERED),
                (f"n1# cat a.txt\n{CRM_PAIR}n1# crm configure load update a.txt\n", *both),
                (f"# crm configure load update this\n{CRM_PAIR}# crm configure delete app\n", *both),
            ]
        )
