"""ocf-run systemd:UNIT, against a stand-in for systemd. The lab has the real one."""

import os

from run.fake_units import FakeUnits, Unit
from run.layers import LayerCase


class Units(LayerCase):
    def setUp(self):
        super().setUp()
        self.systemd = FakeUnits(self.folder / "bus")
        self.addCleanup(self.systemd.close)
        self.web = self.systemd.units["web.service"] = Unit()

    def act(self, action, status, *phrases, unit="web", timeout="60s"):
        done = self.ocf_run("--timeout", timeout, f"systemd:{unit}", action)
        self.assertExits(done, status, *phrases)
        return done

    def test_a_start_and_a_stop_wait_for_their_jobs(self):
        self.act("monitor", 7)
        self.act("start", 0)
        self.assertEqual((self.web.active, self.web.course), ("active", []))
        self.act("monitor", 0)
        self.assertIn("systemd:web.service", self.ocf_run("ps").stdout)
        self.act("stop", 0, unit="web.service")
        self.assertEqual((self.web.active, self.web.course), ("inactive", []))
        self.assertEqual(self.systemd.orders,
                         ["StartUnit web.service replace", "StopUnit web.service replace"])
        self.assertEqual(self.report("ps")["instances"], [])

    def test_only_a_unit_that_is_known_to_be_down_is_not_running(self):
        for unit, status, phrase in (
            (Unit("reloading", job=True), 0, ""),
            (Unit("failed"), 7, "failed (sub), by exit-code"),
            (Unit("failed", processes=1), 1, "still has processes"),
            (Unit("failed", processes=1, kill_mode="process"), 7, ""),
            (Unit(course=[("activating", True), ("active", False)]), 0, ""),
            (Unit(course=[("inactive", True), ("active", False)]), 0, ""),
            (Unit(course=[("deactivating", False), ("inactive", False)]), 7, ""),
            (Unit("dormant"), 1, "is dormant"),
        ):
            with self.subTest(unit):
                self.systemd.units["web.service"] = unit
                self.act("monitor", status, phrase)

    def test_a_job_that_outlasts_the_time_out_is_a_failure(self):
        self.web.courses["StopUnit"] = [("deactivating", True)]
        for action in "stop", "monitor":
            report = self.report("--timeout", "1s", "systemd:web", action)
            self.assertIn(report["exit_status"], (1, 124))  # the second if the host is very busy
            if report["exit_status"] == 1:
                self.assertRegex(report["exit_reason"], "web.service is deactivating|does not answer")

    def test_jobs_that_fail(self):
        self.web.courses = {"StartUnit": [("activating", True), ("failed", False)],
                            "StopUnit": [("active", False)]}
        for _ in range(2):
            self.act("start", 1, "web.service is failed (sub), by exit-code; see journalctl -u web.service")
        self.assertEqual(self.systemd.orders[1], "ResetFailedUnit web.service")
        self.act("stop", 1, "web.service is active")
        self.web.courses["StopUnit"], self.web.processes = [("failed", False)], 1
        self.act("stop", 1, "still has processes")

    def test_a_unit_that_is_not_installed(self):
        for action, status in {"monitor": 7, "stop": 0, "start": 5, "validate-all": 5, "promote": 3}.items():
            self.act(action, status, unit="other")
        self.act("start", 64, "is not systemd:UNIT", unit="../web")

    def test_a_refusal_and_a_lost_connection(self):
        self.systemd.hang_ups = 2
        self.act("start", 0)
        self.systemd.refusal = "org.freedesktop.DBus.Error.AccessDenied"
        self.act("stop", 4, "Refused.")
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] += "-gone"
        self.assertIn(self.report("--timeout", "500ms", "systemd:web", "monitor")["exit_status"], (1, 124))

    def test_a_stop_does_not_queue_behind_a_shutdown(self):
        self.systemd.system_state = "stopping"
        self.act("stop", 0)
        self.assertEqual(self.systemd.orders, ["StopUnit web.service ignore-dependencies"])

    def test_all_names_of_a_unit_share_its_lock(self):
        self.write("units/web.service", "[Unit]\n")
        os.symlink("web.service", self.folder / "units/www.service")
        self.web.courses["StartUnit"] = [("activating", True)]
        runner = self.spawn("systemd:web", "start")
        self.until(lambda: self.web.job, "the job")
        for name, status in {"web.service": 75, "www": 75, "web.socket": 7}.items():
            self.assertExits(self.ocf_run("--no-wait", f"systemd:{name}", "monitor"), status)
        self.web.course = [("active", False)]
        self.assertEnds(runner, 0)

    def test_the_stack_guard_knows_what_a_unit_needs(self):
        self.write("units/web.service", "[Unit]\nRequiresMountsFor=/srv/data/www\n"
                                        "[Service]\nRestart=always\n")
        data = self.layer, "at=/srv/data", "disk=first"
        self.assertExits(self.ocf_run(data[0], "start", *data[1:]), 0)
        self.act("start", 0, "warning: web.service has Restart=always")
        self.assertExits(self.ocf_run(data[0], "stop", *data[1:]), 78, "RequiresMountsFor=) /srv/data/www")
        self.assertExits(self.ocf_run("--cascade", data[0], "stop", *data[1:]), 0)
        self.assertEqual(self.web.active, "inactive")
