"""The hook, as the guide sets it up, under the real pre-commit."""

import os
import re
from pathlib import Path

from support import OCF_LINT, needs
from support.linting import CRM_PAIR, PCS_PAIR, LintCase, cib

ROOT = Path(__file__).resolve().parents[2]


@needs("pre-commit", "git")
class Hook(LintCase):
    def git(self, folder, *words):
        run = self.call("git", "-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.org", *words)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout.strip()

    def setUp(self):
        super().setUp()
        self.write("ocfkit/.pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
        for words in ["init"], ["add", "."], ["commit", "-m", "hook"]:
            self.git("ocfkit", *words)
        guide = (ROOT / "docs/guides/lint-in-ci.md").read_text()
        settings = re.search(r"```yaml\n(repos:.*?)```", guide, re.S)[1]
        settings = settings.replace("URL-OF-OCFKIT", str(self.folder / "ocfkit"))
        self.write("site/.pre-commit-config.yaml",
                   settings.replace("COMMIT", self.git("ocfkit", "rev-parse", "HEAD")))
        self.git("site", "init")

    def hook(self):
        self.git("site", "add", ".")
        return self.call("env", "-C", "site", "pre-commit", "run", OCF_ROOT="/nonexistent",
                         PRE_COMMIT_HOME=str(self.folder / "cache"),
                         PATH=f"{Path(OCF_LINT).parent}:{os.environ['PATH']}")

    def test_it_finds_configurations_under_any_name(self):
        files = {"pcs.sh": PCS_PAIR, "prod.xml": cib(), "prod.txt": CRM_PAIR}
        for name, text in files.items():
            self.write(f"site/cluster/{name}", text)
        run = self.hook()
        self.assertEqual(run.returncode, 1, run.stdout + run.stderr)
        self.assertEqual(set(re.findall(r"^cluster/(\S+?):.*\[stack-order\]", run.stdout, re.M)), set(files))

    def test_a_baseline_and_other_files_do_not_fail_it(self):
        self.write("site/cluster/prod.crm", CRM_PAIR)
        self.write("site/cluster/README.md", "Our cluster.\n")
        self.write("site/cluster/deploy.sh", "#!/bin/sh\nscp prod.crm alpha:\n")
        self.write("site/cluster/pom.xml", "<project/>\n")
        self.write("site/.ocf-lint.toml", 'baseline = "cluster/baseline.toml"\n')
        self.lint("--write-baseline", "site/cluster/baseline.toml", "site/cluster/prod.crm")
        run = self.hook()
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertIn("Passed", run.stdout)
