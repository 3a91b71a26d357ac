"""Fence agents that can report success while their node runs on, and the second agent."""

import json
import shutil
import sqlite3
import zlib

from ha.daemons import DaemonCase
from ha.on_etcd import TwoMembersCase
from ha.one_node import layer
from support import needs

BASE = layer("app.base", "/srv")


def fenced_by(node, agent):
    return f'[node.{node}]\nfence_agent = "{agent}"\n'


def then_by(agent):
    return f'second_fence_agent = "{agent}"\n'


@needs("fence_scsi")
class Refusals(DaemonCase):
    def test_the_first_start_and_apply_refuse_it(self):
        self.configure(fenced_by("solo", "fence_scsi") + BASE)
        self.assertEnds(self.start(), 1)
        self.assertIn("fence_scsi needs unfencing", self.daemon.said())
        self.bring_up(BASE)
        for agent in "fence_scsi", shutil.copy("/usr/sbin/fence_scsi", self.folder / "renamed"):
            for fencing in fenced_by("solo", agent), fenced_by("solo", "fence_dummy") + then_by(agent):
                done = self.ha("apply", self.configure(fencing + BASE))
                self.assertEqual(done.returncode, 1)
                self.assertIn(f"{agent} needs unfencing", done.stdout + done.stderr)
        self.assertEqual(self.status()["configuration"], 1)

    def test_a_plain_script_is_not_run_before_its_time(self):
        script = self.write("power-off", f"#!/bin/sh\ntouch {self.folder}/off\n")
        script.chmod(0o755)
        self.bring_up(BASE)
        self.apply(fenced_by("solo", script) + BASE, "--wait")
        self.assertFalse((self.folder / "off").exists())

    def test_a_stored_configuration_still_runs_under_a_warning(self):
        self.bring_up(fenced_by("solo", "fence_wxyz") + BASE)
        self.end_daemon()
        with sqlite3.connect(self.folder / "store/store.db") as store:  # as an earlier release could store it
            for key, value in store.execute("SELECT key, value FROM entries").fetchall():
                value = value.replace(b"fence_wxyz", b"fence_scsi")
                store.execute("UPDATE entries SET value = ?, checksum = ? WHERE key = ?",
                              (value, zlib.crc32(key.encode() + value), key))
        store.close()
        self.launch()
        self.await_service("app", running=True)
        self.assertIn("solo is not used: fence_scsi needs unfencing", json.dumps(self.status()["warnings"]))
        self.assertEqual(self.status()["nodes"][0]["fencing"], [])


@needs("fence_scsi")
class Takeover(TwoMembersCase):
    CLUSTER = '[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "5s"\n'

    def test_nothing_is_taken_over_on_its_word(self):
        self.start_etcd()
        self.configure(fenced_by("n2", shutil.copy("/usr/sbin/fence_scsi", self.folder / "renamed"))
                       + self.marked("app", "n2"))
        first, second = self.member("n1"), self.member("n2")
        self.await_log("the fence agent of n2 is not used: ", first)
        self.await_service("app", node="n2", running=True)
        self.until(lambda: "n1 and n2 cannot use the fence agent of n2" in self.said("status"), "a warning")
        self.assertEqual([node["fencing"] for node in self.status()["nodes"]], [[], []])
        self.kill(second)
        self.daemon = first
        self.await_service("app", cause="no-fencing")
        self.assertIn("renamed needs unfencing", json.dumps(self.service("app")))
        self.assertEqual(self.marks(), ["app-on-n2"], first.said())

    def test_an_agent_that_is_not_installed_shows_in_the_status(self):
        self.start_etcd()
        self.configure(fenced_by("n2", "fence_absent"))
        for node in "n1", "n2":
            self.member(node)
        self.await_log(" configuration 1")
        self.until(lambda: "n1 cannot use the fence agent of n2: /usr/sbin/fence_absent: No such file"
                   in self.said("status"), "a warning")


@needs("fence_dummy")
class SecondAgent(TwoMembersCase):
    CLUSTER = '[cluster]\nnodes = ["n1", "n2"]\nfence_timeout = "5s"\n'

    def fencing(self, second="fence_dummy", password="hunter2"):
        token = self.write("token", "sesame\n")
        return (fenced_by("n2", "fence_absent") + then_by(second)
                + f'second_fence_options.status_file = "{self.folder}/power"\n'
                + f'second_fence_options.password = "{password}"\nsecond_fence_secrets.token = "{token}"\n')

    def test_it_fences_when_the_first_cannot(self):
        self.start_etcd()
        power = self.write("power", "on")
        app = self.marked("app", "n2")
        self.configure(self.fencing() + app)
        first, second = self.member("n1"), self.member("n2")
        self.await_log(" configuration 1")
        self.await_service("app", node="n2", running=True)
        self.until(lambda: "n1 cannot use one fence agent of n2: /usr/sbin/fence_absent"
                   in self.said("status"), "a warning")
        self.assertEqual(self.status()["nodes"][1]["fencing"], ["fence-agent"])

        shown = self.said("config", "show")
        self.assertNotIn("hunter2", shown)
        self.assertIn(f"{self.folder}/token", shown)
        changed = self.configure('fence_after = "2s"\n' + self.fencing("fence_gone", "other") + app)
        planned = self.said("apply", changed, "--dry-run")
        for change in ("second_fence_agent: fence_dummy -> fence_gone", "fence_after: unset -> 2s",
                       "second_fence_options.password changes"):
            self.assertIn(change, planned)
        self.assertNotIn("hunter2", planned)

        self.kill(second)
        self.daemon = first
        self.await_service("app", node="n1", running=True)
        self.assertEqual(power.read_text(), "off")
        self.await_log("second fence agent has powered it off")

        self.said("apply", changed)
        self.until(lambda: "n1 cannot use either fence agent of n2" in self.said("status"), "a warning")
        self.assertEqual(self.status()["nodes"][1]["fencing"], [])
        self.assertIn("there is none for n1", self.said("status"))
