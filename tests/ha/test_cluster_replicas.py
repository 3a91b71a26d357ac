"""A service on promotable storage. The agents' trace must show one promoted copy, around the mount."""

from ha.rigging import ClusterCase, cluster, observer, settings

STATEFUL = """
[service.disk]
promotable = true

[service.disk.resource.copy]
agent = "ocf:pacemaker:Stateful"
params = { state = "/run/role" }

[service.files]
needs = ["disk:promoted"]
"""

REPLICA = """
[service.disk]
promotable = true

[service.disk.resource.copy]
agent = "ocf:ocfkit:replica"
params = { directory = "/srv/replica" }
monitor_interval = "1s"

[service.files]
needs = ["disk:promoted"]

[service.files.resource.mount]
agent = "ocf:heartbeat:Filesystem"

[service.files.resource.mount.params]
device = "/srv/replica/data"
directory = "/srv/replicated"
fstype = "none"
options = "bind"
force_unmount = "safe"
"""


class Promotable(ClusterCase):
    def roles(self):
        return [self.rig.attempt("cat", self.ROLE_FILE, node=node).stdout.strip().lower()
                for node in settings.NODES]

    def await_primary(self, primary):
        wanted = ["promoted" if node == primary else "unpromoted" for node in settings.NODES]
        self.rig.until(lambda: self.roles() == wanted, f"the roles {wanted}")

    def judge(self):
        super().judge()
        self.await_primary(self.rig.settle())
        steps = self.rig.steps()
        self.assertLessEqual({("disk.copy", "promote"), (self.MOUNT, "start")},
                             {(step.resource, step.action) for step in steps})
        self.assertEqual(observer.breaches_in(steps, "disk.copy", self.MOUNT), [])


class Stateful(Promotable):
    SETTINGS = settings.Settings(fence_timeout=10, is_traced=True, services=STATEFUL + settings.STACK)
    ROLE_FILE = "/run/role"
    MOUNT = "files.data"

    def test_a_planned_move_takes_the_promoted_role_along(self):
        target = cluster.others(self.active)[0]
        self.rig.move_to(target)
        self.await_primary(target)

    def test_a_cut_off_primary_demotes_itself_and_returns_as_a_secondary(self):
        earlier = len(self.rig.steps())
        heir = self.evict("partition")
        self.assertIn((self.active, "disk.copy", "demote", 0),
                      [(step.node, *step[2:]) for step in self.rig.steps()[earlier:]])
        self.rig.repair()
        self.assertEqual(self.rig.settle(), heir)
        self.await_primary(heir)


class Replica(Promotable):
    SETTINGS = settings.Settings(fence_timeout=5, is_traced=True, services=REPLICA + settings.STACK)
    ROLE_FILE = "/srv/replica/role"
    MOUNT = "files.mount"

    def test_a_stale_copy_is_not_chosen(self):
        self.await_primary(self.active)
        first, second = cluster.others(self.active)
        for node in first, second:
            self.rig.run("touch", "/srv/replica/stale", node=node)
        self.rig.until(lambda: all(self.rig.ocf_ha("relocate", "files", node, "--dry-run").returncode
                                   for node in (first, second)), "the scores to be withdrawn")
        self.inject("power-off", self.active)
        self.rig.until(lambda: "promot" in (self.rig.service("disk").get("why") or "")
                       and self.rig.service("disk").get("state") == "recovery", "the reason in status")
        self.assertNotIn("promoted", self.roles())

        self.rig.run("rm", "/srv/replica/stale", node=second)
        self.assertEqual(self.rig.await_write(first, second).node, second)
