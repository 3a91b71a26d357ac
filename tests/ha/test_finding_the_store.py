"""A command that names no store uses that of this host's daemon."""

from ha import either_store
from ha.on_etcd import new_url
from ha.one_node import OCF_HA, layer
from support import needs

APP = layer("app.base", "/srv")


class Finding(either_store.OnEtcd):
    def setUp(self):
        super().setUp()
        self.url = self.env.pop("OCF_HA_ETCD")

    def with_unit_file(self, text, *words, **env):
        """Runs a command as root on a host whose /etc/default and /var/lib are the test's own."""
        self.write("default/ocf-ha", text)
        self.write("lib/.keep", "")
        script = (
            "mount --bind default /etc/default && mount --bind lib /var/lib && "
            'exec env -u OCF_HA_STATE_DIR "$@"'
        )
        return self.call(
            "unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", OCF_HA, *words, **env
        )

    def test_by_the_daemons_flags(self):
        overlays = self.write("overlays/.keep", "").parent
        self.run_node(APP, "--etcd", self.url, "--cluster", "blue", "--profiles", overlays.name)
        self.assertTrue(self.service("app")["running"])
        self.assertEqual(self.json("status", "--cluster", "green")["services"], [])
        self.write("overlays/broken.xml", "<")
        self.assertExits(self.ha("status"), 2, str(overlays / "broken.xml"))
        (overlays / "broken.xml").unlink()

        self.terminate()
        self.assertEqual(self.status()["configuration"], 1)
        self.start_node()
        self.assertIn("the store had lost configuration 1", self.daemon.said())
        self.assertEqual(self.json("status", "--etcd", self.url, "--cluster", "blue")["master"], None)

    @needs("unshare")
    def test_by_the_units_settings(self):
        self.run_node(APP, "--etcd", self.url, "--cluster", "blue")
        for text in [
            f"OCF_HA_ETCD={self.url}\n# OCF_HA_CLUSTER=it's green\n OCF_HA_CLUSTER = 'blue' \n",
            f"OCF_HA_CLUSTER=green\nOCF_HA_FLAGS=--watchdog /dev/none --etcd={self.url} \\\n --cluster blue",
            f"OCF_HA_FILE=$(false)\nOCF_HA_FLAGS=\"--etcd '{self.url}'\n  --cluster=blue\"\n",
            f"OCF_HA_STATE_DIR={self.folder}/store\nOCF_HA_ETCD={new_url()}\n",  # the daemon knows better
        ]:
            with self.subTest(text):
                done = self.with_unit_file(text, "config", "history")
                self.assertIn("1 (in force)", done.stdout, done.stderr)
        text = f"OCF_HA_ETCD={self.url}\nOCF_HA_CLUSTER=blue\n"
        self.assertIn("No configuration", self.with_unit_file(text, "status", OCF_HA_CLUSTER="green").stdout)
        self.assertExits(self.with_unit_file(text, "status", "--state-dir", "other"), 2, "other/store.db")
        self.assertExits(self.with_unit_file("", "status"), 2, "/var/lib/ocf-ha/store.db")
