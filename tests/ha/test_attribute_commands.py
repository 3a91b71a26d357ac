"""ocf-ha attribute, and what apply, status and explain say of settings that need no agent."""

from ha import either_store
from ha.one_node import layer, rows

NODE = '[node.solo]\nattributes = { rack = "1" }\n'
APP = layer("app.base", "/srv")


class Attributes:
    def test_set_list_and_delete(self):
        self.run_node(NODE + '[rule.low]\nservices = ["app"]\nprefer = ["rack < 5"]\n' + APP)
        self.said("attribute", "set", "solo", "rack", "2", "--dry-run")
        self.assertEqual(
            rows(self.said("attribute", "list")), ["NODE NAME KIND VALUE", "solo rack configured 1"]
        )
        self.said("attribute", "set", "solo", "rack", "--", "-3")
        self.said("attribute", "set", "solo", "password", "c0rrect")
        self.assertEqual(
            self.json("attribute", "list", "solo")["attributes"],
            [
                {"node": "solo", "name": "password", "value": "******", "kind": "forever"},
                {"node": "solo", "name": "rack", "value": "-3", "kind": "forever"},
            ],
        )
        self.assertNotIn("c0rrect", self.said("events"))
        self.until(lambda: "rack is -3" in self.said("explain", "app"), "the node to take it")
        self.assertIn("low  prefers a node with rack < 5", self.said("explain", "app"))
        self.said("attribute", "set", "solo", "rack", "4", "--until-reboot")
        self.assertIn("solo rack reboot 4", rows(self.said("attribute", "list")))
        self.until(lambda: "rack is 4" in self.said("explain", "app"), "the node to take it")
        self.assertIn("counts again: 1", self.said("attribute", "delete", "solo", "rack"))
        self.until(lambda: "rack is 1" in self.said("explain", "app"), "the node to drop it")
        for words, phrase in [
            (("delete", "solo", "rack"), "config edit"),
            (("delete", "solo", "row"), "no attribute"),
            (("set", "sola", "a", "b"), "did you mean 'solo'"),
            (("list", "sola"), "no node"),
            (("set", "solo", "a=b", "c"), "one word"),
            (("set", "solo", "a", "b\nc"), "one line"),
        ]:
            self.assertExits(self.ha("attribute", *words), 1, phrase)


class OnSqlite(Attributes, either_store.OnSqlite):
    def test_apply_names_each_setting_that_changes(self):
        first = layer("first.one", "/first")
        self.run_node(NODE + first + APP + layer("app.side", "/side") + '[alert.a]\nprogram = "/bin/true"\n')
        said = self.apply(
            NODE.replace('"1"', '"2"')
            + first
            + '[service.app]\nmax_failures = 5\nfailure_window = "1h"\nerror_expiry = "2min"\n'
            + 'after = ["first"]\nordered = true\n'
            + layer("app.base", "/srv", 'on_fail = "report"\ntolerated_failures = 2\ncheck_level = 10')
            + layer("app.side", "/side", 'secrets = { password = "/etc/password" }')
            + '[rule.r]\nservices = ["app"]\nrequire = ["rack > 0"]\n'
            + '[alert.a]\nprogram = "/bin/false"\nrecipient = "c0rrect"\nparams = { b = "c0rrect" }\n'
            + '[alert.b]\nprogram = "/bin/true"\n',
            "--dry-run",
        )
        self.assertEqual(
            [row for row in said if row.split()[:1] in (["set"], ["add"], ["restart"])],
            [
                "restart app.side password changes",
                "set alert.a params.b changes",
                "set alert.a program: /bin/true -> /bin/false",
                "set alert.a recipient changes",
                "add alert.b",
                "set app.base check_level: unset -> 10",
                "set app.base on_fail: restart -> report",
                "set app.base tolerated_failures: 0 -> 2",
                "set app.side secrets.password: unset -> /etc/password",
                "set app.side starts after: unset -> app.base",
                "set node.solo attributes.rack: 1 -> 2",
                "set service.app after: unset -> first",
                "set service.app error_expiry: 0ms -> 120s",
                "set service.app failure_window: 600s -> 3600s",
                "set service.app max_failures: 3 -> 5",
                "set service.app require: unset -> rack > 0",
            ],
        )

    def test_what_starts_together(self):
        self.run_node(APP + layer("app.side", "/side") + layer("app.top", "/srv/top"))
        self.assertIn(
            "What starts together:\n  first  base and side together\n  then   top\n",
            self.said("explain", "app"),
        )

    def test_an_unwatched_service_shows_what_was_last_seen(self):
        self.run_node(APP + layer("idle.base", "/idle"))
        self.said("stop", "idle", "--wait")
        for words, cause, undo in [
            (("ignore", "app"), "ignored", ("start", "app")),
            (("disarm", "freeze"), "disarmed", ("arm",)),
        ]:
            self.said(*words)
            found = self.await_service("app", cause=cause)
            self.assertEqual(
                (found["resources"][0]["state"], found["last_seen"]),
                ("unknown", [{"node": "solo", "resources": [{"name": "base", "state": "running"}]}]),
            )
            self.assertEqual(self.said("status").count("last seen on solo: base running"), 1)
            self.said(*undo)
            self.assertNotIn("last_seen", self.await_service("app", running=True))


class OnEtcd(Attributes, either_store.OnEtcd):
    pass
