"""What must stop no service, and fence no node, at the default fence_timeout and the least fence_after."""

from ha.rigging import ClusterCase, cluster, faults, figures, settings


class Calm(ClusterCase):
    MAY_RAISE_PRIORITY = False
    SETTINGS = settings.Settings(has_fence_agent=True, fence_after=2)

    def judge(self):
        if len(self.rig.runs()) != 1 or self.rig.power_losses():
            raise self.rig.failure(f"the service was disturbed: {self.rig.runs()}")

    def test_no_priority_is_raised(self):
        """A daemon raises its own, where it may."""
        others = self.rig.run("ps", "-N", "-C", "ocf-ha", "-o", "cls=,ni=")
        priorities = {tuple(line.split()) for line in others.splitlines()}
        self.assertEqual(priorities, {tuple(self.rig.run("sh", "-c", "ps -o cls=,ni= $$").split())})

    def test_a_rolling_restart_of_the_daemons(self):
        for node in settings.NODES:
            faults.restart(self.rig, node, "ocf-ha")
            self.assertEqual(self.rig.exits(node, "ocf-ha"), [0])
            self.assertEqual(self.rig.settle(), self.active)

    def test_an_election_and_a_rolling_restart_of_etcd(self):
        self.rig.give_etcd_lead(self.active)
        self.inject("pause-etcd", self.active)
        self.assertNotEqual(self.rig.etcd_leader(), self.active)
        self.rig.await_heartbeats(2)
        self.rig.repair()
        for node in cluster.others(self.active) + [self.active]:
            faults.restart(self.rig, node, "etcd")
            self.rig.until(lambda: self.rig.etcdctl("get", "health", node=node), f"etcd on {node}")
            self.rig.await_heartbeats()


class Many(ClusterCase):
    SETTINGS = settings.Settings()

    def idle_writes(self, heartbeats):
        """The keys, if nothing was written but heartbeats, each with the receipt of its transaction."""
        keys = figures.idle_writes(self.rig, heartbeats)
        beats = sum(key.writes for key in keys if "/heartbeat/" in key.name)
        return keys if sum(key.writes for key in keys) == 2 * beats else None

    def test_1000_services_settle_and_add_no_writes(self):
        few = self.rig.until(lambda: self.idle_writes(2), "a quiet spell")
        figures.add_markers(self.rig, 1000)
        self.rig.settle()
        listed = [self.rig.run("ls", "/run", node=node).split() for node in settings.NODES]
        placed = [[name for name in names if name.startswith("marker-")] for names in listed]
        self.assertCountEqual(sum(placed, []), [f"marker-{number}" for number in range(1000)])
        if not self.rig.resets():
            self.assertGreater(min(map(len, placed)), 300)

        many = self.rig.until(lambda: self.idle_writes(11), "a quiet spell")
        self.assertLess(max(key.size for key in many), 2 * max(key.size for key in few))
