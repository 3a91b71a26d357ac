"""The key `instance`."""

from ha.one_node import OneNodeCase, resource
from support import STOCK_AGENTS, needs

STATEFUL = STOCK_AGENTS / "pacemaker/Stateful"


def clone(instance):
    return "[service.db]\npromotable = true\n" + resource("db.copy", "ocf:pacemaker:Stateful",
                                                          f'instance = "{instance}"')


class InstanceNames(OneNodeCase):
    @needs(STATEFUL)
    def test_what_runs_under_the_name_is_adopted_and_a_new_name_restarts_it(self):
        self.env.update(OCF_ROOT=str(STOCK_AGENTS.parent), HA_VARRUN=str(self.folder))
        state = self.write("Stateful-old.state", "Promoted\n")
        self.bring_up(clone("old"))
        self.await_service("db", running=True)
        self.assertNotRegex(self.daemon_log(), r"(start|stop|promote|demote) db\.copy")
        self.assertRegex(self.said("attribute", "list"), r"master-old +reboot +10")
        self.assertIn("its instance name changes", " ".join(self.apply(clone("new"), "--wait")))
        self.until((self.folder / "Stateful-new.state").exists, "a start under the new name")
        self.assertFalse(state.exists())
        self.assertRegex(self.daemon_log(), r": start db\.copy:")

    def test_no_two_resources_share_one(self):
        for name in "x", "a.one":
            first = resource("a.one", "ocf:pacemaker:Dummy", 'instance = "x"' if name == "x" else "")
            second = resource("b.two", "ocf:pacemaker:Dummy", f'instance = "{name}"')
            done = self.ha("sim", self.configure(first + second))
            self.assertIn(f"a.one and b.two have the same instance name, '{name}'", done.stderr)
            self.assertEqual(done.returncode, 2)
