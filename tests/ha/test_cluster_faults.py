"""Each fault once. After each, ClusterCase demands a whole cluster and no overlap."""

from ha.rigging import ClusterCase, cluster


class Faults(ClusterCase):
    def assertResets(self, fault):
        earlier = self.rig.resets([self.active])
        self.evict(fault)
        self.assertEqual(self.rig.resets([self.active]), earlier + 1)

    def test_a_plain_move_is_announced_with_no_warning(self):
        target = cluster.others(self.active)[0]
        answer = self.rig.command("relocate", "files", target)
        self.assertIn(f"files stops on {self.active} and starts on {target}", answer)
        self.assertNotIn("warning", answer)
        self.rig.await_write(target)

    def test_power_loss_of_the_active_node(self):
        if self.active == self.rig.master():
            self.active = cluster.others(self.active)[0]
            self.rig.move_to(self.active)
        heir = self.evict("power-off")
        self.assertEqual(self.rig.holdings(heir), ["/srv/data", "/srv/export", "192.0.2.100/24"])

    def test_power_loss_of_the_master_with_the_service_and_the_lead_of_etcd(self):
        self.active = self.rig.master()
        self.rig.move_to(self.active)
        self.rig.give_etcd_lead(self.active)
        self.evict("power-off")
        self.assertNotEqual(self.rig.master(), self.active)

    def test_a_paused_daemon_gets_its_node_reset(self):
        self.assertResets("pause")

    def test_a_killed_daemon_gets_its_node_reset(self):
        self.assertResets("kill")

    def test_a_hung_stop_in_a_partition_gets_the_node_reset(self):
        self.assertResets("hang-partition")

    def test_a_hung_stop_in_a_planned_move_gets_the_node_reset(self):
        self.assertResets("hang-move")

    def test_a_paused_etcd_leader(self):
        self.rig.give_etcd_lead(self.active)
        self.inject("pause-etcd", self.active)
        self.assertNotEqual(self.rig.etcd_leader(), self.active)
        # For longer than any node may go without a heartbeat.
        until = cluster.now() + self.SETTINGS.fence_timeout
        self.rig.until(lambda: self.rig.last_write().time > until, "the service to outlast the pause")

    def test_a_restart_of_the_whole_cluster(self):
        runs = len(self.rig.runs())
        self.inject("black-out", self.active)
        self.rig.repair()
        self.rig.settle()
        self.assertGreater(len(self.rig.runs()), runs)
