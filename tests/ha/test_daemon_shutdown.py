"""SIGTERM under systemd. The daemon sees a /run of the test's own, and so never the machine's systemd."""

import os
import subprocess

from ha.daemons import DaemonCase
from ha.fake_systemd import FakeSystemd
from ha.one_node import layer
from support import needs

BASE = layer("app.base", "/srv")
UNSHARE = ["unshare", *([] if os.geteuid() == 0 else ["--map-root-user"]), "--mount"]
POWER_OFF = [("other.service", "stop"), ("poweroff.target", "start")]


@needs("unshare")
class Shutdown(DaemonCase):
    def setUp(self):
        super().setUp()
        if subprocess.run([*UNSHARE, "true"]).returncode != 0:
            self.skipTest("no mount namespaces")
        self.write("run/systemd/system/empty", "")
        self.prefix = [*UNSHARE, "sh", "-c", 'mount -n --bind run /run && exec "$@"', "sh"]
        self.env.update(INVOCATION_ID="1", DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={self.folder}/bus")

    def systemd_at(self, path):
        systemd = FakeSystemd(self.folder / path)
        self.addCleanup(systemd.close)
        return systemd

    def left_after_sigterm(self):
        self.serve(BASE)
        self.await_monitor("app.base")
        self.terminate()
        return self.running()

    def test_root_needs_no_system_bus(self):
        systemd = self.systemd_at("run/systemd/private")
        for systemd.jobs, left in [([], ["app.base"]),
                                   ([("other.service", "start"), ("reboot.target", "stop")], ["app.base"]),
                                   (POWER_OFF, []),
                                   ([("shutdown.target", "start"), ("reboot.target", "start")], [])]:
            self.assertEqual(self.left_after_sigterm(), left, systemd.jobs)
            self.assertNotIn("systemd", self.daemon.said())

    def test_another_user_asks_the_system_bus(self):
        self.prefix += ["unshare", "--map-user=1000", "--map-group=1000"]
        self.systemd_at("bus").jobs = POWER_OFF
        self.assertEqual(self.left_after_sigterm(), [], self.daemon.said())

    def test_root_asks_the_system_bus_if_systemd_has_no_socket(self):
        self.systemd_at("bus").jobs = POWER_OFF
        self.assertEqual(self.left_after_sigterm(), [], self.daemon.said())

    def test_an_absent_systemd_gives_a_warning_and_stops_nothing(self):
        self.assertEqual(self.left_after_sigterm(), ["app.base"])
        self.assertIn("whether the system is shutting down: No such file", self.daemon.said())

    def test_a_slow_answer_is_awaited(self):
        systemd = self.systemd_at("run/systemd/private")
        systemd.jobs = None
        self.serve(BASE)
        self.await_monitor("app.base")
        self.daemon.terminate()
        self.await_log("systemd is slow")
        self.assertEqual(self.running(), ["app.base"])
        systemd.jobs = POWER_OFF
        self.assertEnds(self.daemon, 0)
        self.assertEqual(self.running(), [])
