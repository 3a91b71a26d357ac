"""No daemon acts on an etcd that is not its cluster's, or that has lost what it held."""

import shutil
import time

from ha.on_etcd import TwoMembersCase, new_url
from support import needs


@needs("etcdctl")
class Case(TwoMembersCase):
    def await_marks(self, *names):
        self.until(lambda: self.marks() == sorted(names), f"{names} to be active")

    def assert_marks_stay(self, *names):
        time.sleep(1.5)
        self.assertEqual(self.marks(), sorted(names), self.daemon.said())

    def warnings(self):
        return self.ha("status").stdout


class NotOneCluster(Case):
    def setUp(self):
        super().setUp()
        self.urls = new_url(), new_url()
        for place, url in enumerate(self.urls):
            self.start_etcd(data=f"etcd{place}", clients=url)
        self.configure(self.marked("app", "n1"))

    def test_nodes_with_an_etcd_each_start_nothing(self):
        for node, other, url in zip(("n1", "n2"), ("n2", "n1"), self.urls):
            self.env["OCF_HA_ETCD"] = url
            self.member(node)
            self.await_log(f"{other} is missing")
            self.assertIn("do not share one etcd", self.warnings())
        self.assert_marks_stay()

    def test_a_new_cluster_needs_only_a_majority(self):
        self.CLUSTER = self.CLUSTER.replace('"n2"', '"n2", "n3"')
        self.configure(self.marked("app", "n1"))
        for node, url in zip(("n3", "n2", "n1"), (self.urls[1], self.urls[0], self.urls[0])):
            self.env["OCF_HA_ETCD"] = url
            self.member(node)
        self.await_marks("app-on-n1")
        self.assert_marks_stay("app-on-n1")

    def test_endpoints_of_two_clusters_are_refused(self):
        for url in self.urls:
            self.until(lambda: "cannot be reached" not in self.ha("status", "--etcd", url).stderr, "etcd")
        self.env["OCF_HA_ETCD"] = ",".join(self.urls)
        for node in "n1", "n2":
            self.member(node)
            self.await_log("the endpoints are not one etcd cluster")
        self.assertIn("not one etcd cluster", self.ha("status").stderr)
        self.assert_marks_stay()

    def test_a_node_does_not_join_another_cluster(self):
        for url, suffix in zip(self.urls, ("", "-other")):
            self.env["OCF_HA_ETCD"] = url
            daemons = [self.start("--node", node, "--state-dir", node + suffix) for node in ("n1", "n2")]
            self.await_log(" configuration 1")
            self.await_service("app", running=True)
            for daemon in daemons:
                self.terminate(daemon)
        self.assertExits(self.ha("run", "ha.toml", "--node", "n1", "--state-dir", "n1"), 1,
                         "this node belongs to the cluster", "n1/cluster")


class LostStore(Case):
    def setUp(self):
        super().setUp()
        self.peers = new_url()
        self.etcd = self.start_etcd(peers=self.peers)
        self.first = self.marked("app", "n2")
        self.configure(self.first)
        self.daemons = [self.member("n1"), self.member("n2")]
        self.await_marks("app-on-n2")

    def replace_etcd(self, backup=None):
        """It keeps its peer URL, and so its id."""
        self.kill(self.etcd)
        shutil.rmtree(self.folder / "etcd")
        if backup:
            shutil.copytree(self.folder / backup, self.folder / "etcd")
        self.etcd = self.start_etcd(peers=self.peers)

    def back_up(self):
        self.kill(self.etcd)
        shutil.copytree(self.folder / "etcd", self.folder / "backup")
        self.etcd = self.start_etcd(peers=self.peers)
        self.until(lambda: self.ha("status").returncode == 0, "etcd")

    def end_daemons(self):
        for daemon in self.daemons:
            self.terminate(daemon)

    def test_an_emptied_store_waits_for_all_and_gets_the_last_applied_configuration(self):
        self.apply(self.first + self.marked("added", "n1"), "--wait")
        self.end_daemons()
        self.configure(self.first)
        self.replace_etcd()
        self.member("n1")
        self.await_log("has been emptied, so nothing is started until every node has arrived")
        self.assertIn("n2 is missing", self.warnings())
        self.assert_marks_stay("added-on-n1", "app-on-n2")

        self.member("n2")
        self.await_log("the stored configuration 2 counts")
        self.assertNotIn("ocf-ha apply", self.daemon.said())
        self.await_service("added", node="n1", running=True)
        self.await_service("app", node="n2", running=True)
        self.assert_marks_stay("added-on-n1", "app-on-n2")

    def test_an_operator_can_vouch_for_a_node_that_is_missing(self):
        self.end_daemons()
        (self.folder / "app-on-n2").unlink()
        self.replace_etcd()
        self.member("n1")
        self.await_log("n2 is missing")
        self.assertExits(self.ha("confirm-down", "n1"), 1, "has arrived")
        self.assertIn("founded without it", self.said("confirm-down", "n2"))
        self.await_marks("app-on-n1")
        self.member("n2")
        self.await_log("the same as the stored configuration")
        self.assert_marks_stay("app-on-n1")

    def test_a_restore_is_noticed_although_the_revision_has_caught_up(self):
        self.back_up()
        self.said("relocate", "app", "n1", "--wait")
        self.end_daemons()
        self.replace_etcd("backup")
        self.until(lambda: self.ha("status").returncode == 0, "etcd")
        for _ in range(150):
            self.etcdctl("put", "unrelated", "key")
        self.member("n2")
        self.await_log("has been restored")
        self.assert_marks_stay("app-on-n1")
        self.member("n1")
        self.await_log("the same as the stored configuration")
        self.await_service("app", node="n1", running=True)
        self.assert_marks_stay("app-on-n1")

    def test_running_daemons_give_up_a_store_that_has_gone_back(self):
        self.back_up()
        self.said("relocate", "app", "n1", "--wait")
        self.replace_etcd("backup")
        for daemon in self.daemons:
            self.await_log("has been restored, so this daemon no longer acts on it", daemon)
        self.assertIn("restart ocf-ha", self.warnings())
        self.await_marks()
        self.end_daemons()
        self.member("n1")
        self.member("n2")
        self.await_log("the same as the stored configuration")
        self.await_marks("app-on-n2")
