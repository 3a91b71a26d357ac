import json
import os
import pty
import subprocess

from support import OCF_LINT, SOURCE, needs
from support.linting import BIND, CRM_PAIR, MOUNT, PCS_PAIR, LintCase, brief, cib, primitive

EVERY_OUTPUT = [["--format", name] for name in ("text", "json", "sarif", "github")] + [
    ["--diff"],
    ["--graph", "dot"],
    ["--graph", "mermaid"],
    ["--fix"],
]


class Formats(LintCase):
    def test_sarif(self):
        self.write("my file.crm", CRM_PAIR)
        log = json.loads(self.lint("--format", "sarif", "./my file.crm", "missing").stdout)
        (run,) = log["runs"]
        (result,) = [result for result in run["results"] if result["ruleId"] == "stack-order"]
        self.assertEqual((log["version"], result["level"]), ("2.1.0", "error"))
        self.assertEqual(
            result["locations"][0]["physicalLocation"],
            {
                "artifactLocation": {"uri": "my%20file.crm"},
                "region": {"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 25},
            },
        )
        self.assertIn("order app-after-fs Mandatory: fs app", result["message"]["text"])
        self.assertIn("stack-order", [rule["id"] for rule in run["tool"]["driver"]["rules"]])
        self.assertFalse(run["invocations"][0]["executionSuccessful"])

    def test_github_annotations_cannot_be_forged(self):
        self.write("a,b:c", cib().replace('id="app"', 'id="x&#10;::error::%0A"'))
        lines = self.lint("--format", "github", "a,b:c").stdout.splitlines()
        self.assertTrue(lines[1].startswith("::error file=a%2Cb%3Ac,line=7,col=1,title=stack-order::"), lines)
        self.assertEqual(len(lines), len(self.findings((self.folder / "a,b:c").read_text())))
        self.assertIn("%250A", lines[1])

    def test_colour_only_on_a_terminal(self):
        self.write("input", CRM_PAIR)
        self.assertNotIn("\x1b", self.lint("input").stdout)
        for refusal, expected in ("", True), ("1", False):
            ours, theirs = pty.openpty()
            with subprocess.Popen(
                [OCF_LINT, "input"],
                stdout=theirs,
                cwd=self.folder,
                env={**self.env, "TERM": "xterm", "NO_COLOR": refusal},
            ):
                self.assertEqual(b"\x1b[" in os.read(ours, 65536), expected)
            os.close(ours)
            os.close(theirs)

    @needs("dot")
    def test_graphs_show_what_is_missing_in_red(self):
        odd = CRM_PAIR.replace("primitive app", "primitive '<b>\"];x\\N&lt;'")
        for text, is_red in (odd, True), (CRM_PAIR + "group g fs app\n", False):
            self.write("input", text)
            drawn = json.loads(
                self.call("dot", "-Tjson", stdin=self.lint("--graph", "dot", "input").stdout).stdout
            )
            (edge,) = drawn["edges"]
            self.assertEqual(edge.get("color") == "red", is_red)
            shown = [step["text"] for step in drawn["objects"][edge["tail"]]["_ldraw_"] if "text" in step]
            self.assertEqual(shown, ['<b>"];x\\N&lt;' if is_red else "app", "Filesystem"])
            mermaid = self.lint("--graph", "mermaid", "input").stdout
            self.assertEqual("linkStyle 0 stroke:red" in mermaid, is_red)
            self.assertNotIn("<b>", mermaid)


class Secrets(LintCase):
    def test_no_output_shows_one(self):
        db = "mysql datadir=/srv/data/db replication_passwd={} test_pasword=hunter3"
        cifs = "Filesystem device=//h/s directory=/srv/data/s fstype=cifs options=user=u,password=hunter4"
        self.write(
            "overlays/o.xml",
            '<stackable version="1" agents="ocf:heartbeat:Dummy">'
            '<parameter name="fake" type="port" secret="true"/></stackable>',
        )
        inputs = [
            f"primitive fs {MOUNT}\nprimitive s {cifs}\nprimitive d Dummy fake=hunter5\nprimitive db "
            + db.format("'a hunter2'"),
            f"X=hunter2\npcs host auth a -p hunter6\npcs resource create s {cifs}\n"
            f"pcs resource create db {db.format('$X')}\npcs resource create fs {MOUNT}\n"
            "echo hacluster:hunter7 | chpasswd\n",
            cib(
                f'<group id="g">{primitive("db", db.format("hunter2"))}{primitive("s", cifs)}'
                f'{primitive("fs", MOUNT)}</group>'
            ),
            "primitive db mysql replication_passwd=a hunter2\n",
            "pcs resource create db mysql replication_passwd=a hunter2\n",
            cib(primitive("db", "mysql replication_passwd=a&hunter2")),
        ]
        for text in inputs:
            for words in EVERY_OUTPUT:
                with self.subTest(text=text, words=words):
                    run = self.lint("--profiles", "overlays", *words, self.write("input", text))
                    self.assertNotEqual(run.stdout + run.stderr, "")
                    self.assertNotIn("hunter", run.stdout + run.stderr)


class Savings(LintCase):
    def test_each_reader_gives_the_same_result(self):
        continued = (
            f"pcs resource create fs \\\n {MOUNT}\ncrm configure <<END\nprimitive app \\\n {BIND}\nEND\n"
        )
        for text in [
            CRM_PAIR,
            PCS_PAIR,
            continued,
            *(path.read_text() for path in (SOURCE / "examples").glob("unsafe.*")),
        ]:

            def result(saved):
                return [(brief(found), found["line"]) for found in self.findings(saved)]

            expected = result(text)
            self.assertNotEqual(expected, [])
            for saved in [
                text.replace("\n", "\r\n"),
                "\ufeff" + text,
                text.replace(" ", "\t"),
                text.replace("\n", "  \n").replace("\\  \n", "\\\n"),  # there a blank is a fault
                text.rstrip("\n"),
                text.encode("utf-16"),
            ]:
                with self.subTest(saved):
                    self.assertEqual(result(saved), expected)
