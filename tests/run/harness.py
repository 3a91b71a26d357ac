"""Scripted agents, and runners that a test can watch and signal."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from support import OCF_RUN, Case

PATIENCE = 60

METADATA = """<?xml version="1.0"?>
<resource-agent name="scripted">
  <version>1.1</version>
  <shortdesc lang="en">A scripted agent</shortdesc>
  <parameters>
    {parameters}
  </parameters>
  <actions>
    <action name="start" timeout="91s"/>
    <action name="stop" timeout="92"/>
    <action name="monitor" timeout="93s" interval="10s" depth="0"/>
    <action name="monitor" timeout="94s" interval="60s" depth="10"/>
  </actions>
  {profile}
</resource-agent>"""

PARAMETERS = """<parameter name="key" unique="1"><content type="string"/></parameter>
    <parameter name="script"><content type="string"/></parameter>
    <parameter name="colour"><content type="string" default="red"/></parameter>
    <parameter name="password"><content type="string" default="factory-set"/></parameter>"""

# `pause` also ends with the test's folder, so that a failed test leaves no process behind.
AGENT = """#!{shell}
if [ "$1" = meta-data ]; then
    {on_metadata}
    cat <<'END'
{metadata}
END
    exit 0
fi
T={folder}
pause() {{ while [ -d "$T" ] && [ ! -e "$T/$1" ]; do sleep 0.02; done; }}
eval "${{OCF_RESKEY_script-}}"
"""

SCRIPTED = "ocf:test:scripted"


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


class RunCase(Case):
    """Has an agent folder of its own, with ocf:test:scripted, which runs its parameter `script`."""

    def setUp(self):
        super().setUp()
        self.env["OCF_ROOT"] = str(self.folder / "ocf")
        self.env["HA_RSCTMP"] = str(self.folder / "state")
        self.run_folder = Path(self.env["OCF_RUN_DIR"])
        self.agent("scripted")

    def agent(self, name, parameters=PARAMETERS, profile=None, on_metadata=":", shell="/bin/sh"):
        special = f'<special tag="stackable-1"><stackable version="1">{profile}</stackable></special>'
        metadata = METADATA.format(parameters=parameters, profile=special if profile else "")
        return self.program(name, AGENT.format(shell=shell, on_metadata=on_metadata, metadata=metadata,
                                               folder=self.folder))

    def program(self, name, text, mode=0o755):
        self.write(f"ocf/resource.d/test/{name}", text, mode)
        return f"ocf:test:{name}"

    def ocf_run(self, *words, **options):
        return self.call(OCF_RUN, *words, **options)

    def report(self, *words, **options):
        """What --json prints."""
        done = self.ocf_run("--json", *words, **options)
        report = json.loads(done.stdout)
        self.assertEqual(report.get("exit_status", 0), done.returncode, done.stderr)
        return report

    def script(self, text, *words, action="start", **options):
        return self.report(SCRIPTED, action, f"script={text}", *words, **options)

    def assertExits(self, done, status, *phrases):
        self.assertEqual(done.returncode, status, done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (answer := condition()):
            self.assertLess(time.monotonic(), deadline, f"gave up waiting for {what}")
            time.sleep(0.005)
        return answer

    def line_in(self, name):
        """Waits for an agent to write a whole line to a file in the test's folder."""
        path = self.folder / name
        self.until(lambda: path.exists() and path.read_text().endswith("\n"), name)
        return path.read_text().strip()

    def spawn(self, *words, prefix=()):
        """Starts ocf-run in a session of its own. `said()` gives its output so far."""
        log = self.folder / f"log-{time.monotonic_ns()}"
        with log.open("w") as output:
            runner = subprocess.Popen([*prefix, OCF_RUN, *words], stdin=subprocess.DEVNULL, stdout=output,
                                      stderr=output, env=self.env, cwd=self.folder, start_new_session=True)
        runner.said = log.read_text
        self.addCleanup(runner.wait)
        self.addCleanup(runner.kill)
        return runner

    def hold(self, *words, agent=SCRIPTED, gate="go", before=":", after=":", **options):
        """Starts an action, and returns once its agent runs. That ends after `release(gate)`."""
        script = f'script={before}; echo $$ >"$T/{gate}.pid"; pause {gate}; {after}'
        runner = self.spawn(agent, "start", script, *words, **options)
        self.until(lambda: (self.folder / f"{gate}.pid").exists() or runner.poll() is not None, "the agent")
        self.assertIsNone(runner.poll(), runner.said())
        runner.agent = int(self.line_in(f"{gate}.pid"))
        (self.folder / f"{gate}.pid").unlink()
        return runner

    def waiter(self, *words):
        """Starts an action, and returns once it waits for its lock."""
        runner = self.spawn(*words)
        self.until(lambda: "waiting" in runner.said(), "the notice of a waiter")
        return runner

    def release(self, gate="go"):
        (self.folder / gate).touch()

    def assertEnds(self, runner, status):
        self.assertEqual(runner.wait(PATIENCE), status, runner.said())

    def kill(self, runner):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(runner.pid, signal.SIGKILL)
        runner.wait()

    def claims(self):
        return sorted((self.run_folder / "claims").iterdir())
