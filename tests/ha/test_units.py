"""ocf-ha runs a systemd unit, against a stand-in for systemd. The lab has the real one."""

from ha.one_node import OneNodeCase, layer, resource
from run.fake_units import FakeUnits, Unit


class Units(OneNodeCase):
    def setUp(self):
        super().setUp()
        self.systemd = FakeUnits(self.folder / "bus")
        self.addCleanup(self.systemd.close)
        self.web = self.systemd.units["web.service"] = Unit()

    def test_it_is_started_repaired_and_stopped_and_the_log_warns(self):
        self.write("units/web.service", "[Unit]\n")
        self.bring_up(resource("s.web", "systemd:web") + layer("s.data", "/srv/data"))
        self.assertEqual(self.web.active, "active")
        self.write("units/multi-user.target.wants/web.service", "")
        self.web.active = "failed"
        self.until(lambda: self.web.active == "active" and len(self.systemd.orders) > 2, "a restart")
        self.said("stop", "s", "--wait")
        self.assertEqual(self.web.active, "inactive")
        self.assertIn("web.service is failed (sub), by exit-code", self.daemon_log())
        self.assertEqual(self.daemon_log().count("s.web: web.service is enabled"), 1)

    def test_a_unit_file_can_refuse_an_apply_but_not_what_is_stored(self):
        text = resource("s.web", "systemd:web") + layer("t.data", "/srv/data")
        self.bring_up(text)
        self.write("units/web.service", "[Unit]\nRequiresMountsFor=/srv/data\n")
        done = self.ha("apply", self.configure(text + layer("u.more", "/srv/more")))
        self.assertEqual(done.returncode, 1)
        self.assertIn("unit-dependency", done.stdout + done.stderr)
        self.end_daemon()
        self.configure(text)
        self.launch()
        self.said("stop", "s", "--wait")
        self.assertEqual(self.web.active, "inactive")
