"""ocf-ha backup and restore."""

import shutil

from ha import either_store
from ha.one_node import layer

BOTH = layer("app.base", "/srv", password="c0rrect") + layer("idle.base", "/idle")


class Restores:
    def setUp(self):
        super().setUp()
        self.run_node("# the first\n" + BOTH)
        self.apply(BOTH)
        self.said("stop", "idle", "--wait")
        self.said("attribute", "set", "solo", "rack", "7")
        self.write(
            "app.base.monitor", 'crm_attribute -l forever -n in-sync -v yes && rm "$T/app.base.monitor"'
        )
        self.until(lambda: self.attributes() == {"rack": "7", "in-sync": "yes"}, "the agent's attribute")
        self.log()
        self.said("backup", "saved")

    def attributes(self):
        return {found["name"]: found["value"] for found in self.json("attribute", "list")["attributes"]}

    def test_into_a_store_that_was_lost(self):
        self.assertEqual((self.folder / "saved").stat().st_mode & 0o777, 0o600)
        for remark in "later", "still later":
            self.apply(f"# {remark}\n" + BOTH, "--wait")
        self.terminate()
        self.lose_store()
        self.assertIn("idle is to be stopped", self.said("restore", "saved"))
        self.start_node()
        self.await_service("app", running=True)
        self.await_service("idle", state="stopped", requested="stopped")
        self.assertEqual(self.log(), [])
        self.assertNotIn("later", self.said("config", "show"))
        self.assertIn("# the first", self.said("config", "show", "1"))
        self.assertTrue(any("configuration 2 is applied" in text for text in self.event_texts()))
        self.until(lambda: self.attributes() == {"rack": "7", "in-sync": "yes"}, "the node's own attributes")

    def test_onto_a_new_host(self):
        self.terminate()
        self.lose_store()
        shutil.rmtree(self.folder / "store")
        self.said("restore", "saved")
        self.configure(layer("other.base", "/other"))
        self.start_node()
        self.await_service("app", running=True)
        self.assertEqual((self.running(), self.attributes()), (["app.base"], {"rack": "7"}))

    def test_into_a_running_cluster(self):
        self.apply(layer("app.base", "/srv", password="c0rrect"), "--wait")
        self.said("stop", "app", "--wait")
        self.said("attribute", "delete", "solo", "rack")
        self.log()
        foreseen = self.said("restore", "saved", "--dry-run").splitlines()
        self.assertEqual(self.status()["configuration"], 3)
        said = self.said("restore", "-", "--wait", stdin=(self.folder / "saved").read_text()).splitlines()
        self.assertEqual(said[:-2], foreseen[:-1])
        self.assertEqual(
            said,
            [
                "add  idle.base  it is not started: idle is stopped",
                "app stays stopped, as a command has requested since",
                "idle is to be stopped, as a command had requested",
                "the attribute rack of solo is set again",
                "Configuration 4 is stored.",
                "Every service is as requested.",
            ],
        )
        self.assertEqual((self.log(), self.attributes()["rack"]), ([], "7"))
        self.assertIn("configuration 4 already", self.said("restore", "saved"))


class OnSqlite(Restores, either_store.OnSqlite):
    def test_maintenance_comes_back_and_disarming_does_not(self):
        self.said("maintenance", "on")
        self.said("disarm", "freeze")
        self.write("second", self.said("backup", "-"))
        self.said("arm")
        self.said("maintenance", "off", "--wait")
        self.await_service("app", running=True)
        self.assertIn("stays out of it", self.said("restore", "second", "--dry-run"))
        self.said("stop", "app", "--wait")
        self.assertIn("not disarmed again", self.said("restore", "second"))
        self.until(lambda: self.status()["nodes"][0]["state"] == "maintenance", "maintenance")
        self.assertEqual((self.status()["disarmed"], self.status()["configuration"]), (None, 2))

    def test_requests_come_back_to_services_that_run(self):
        self.said("ignore", "app", "--wait")
        self.said("backup", "saved")
        for name in "app", "idle":
            self.said("start", name, "--wait")
        self.log()
        self.assertIn("stop  idle.base  idle is stopped", self.said("restore", "saved", "--wait"))
        self.assertEqual((self.log(), self.service("app")["state"]), (["stop idle.base"], "ignored"))
        self.said("start", "app", "--wait")
        self.assertEqual(self.log(), [])

    def test_bad_files(self):
        good = (self.folder / "saved").read_text()
        self.terminate()
        self.said("backup", "saved")
        self.assertExits(self.ha("backup", "ha.toml"), 2, "ha.toml: it exists and is no backup")
        self.assertExits(self.ha("backup", "absent/saved"), 2, "absent/saved")
        shutil.rmtree(self.folder / "store")
        for text, phrase in [
            (BOTH, "bad:1: it is not a file that"),
            ("", "it is not a file that"),
            (good[:-50], "cut short"),
            (good[:14], "cut short"),
            (good.replace("c0rrect", "c1rrect"), "checksum"),
            (good.replace("backup 1", "backup 2", 1), "a later release"),
        ]:
            self.assertExits(self.ha("restore", self.write("bad", text).name), 2, phrase)
        self.assertFalse((self.folder / "store").exists())


class OnEtcd(Restores, either_store.OnEtcd):
    pass
