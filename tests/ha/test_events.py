"""ocf-ha events, for one service and as they happen."""

import json
import subprocess

from ha import either_store
from ha.one_node import OCF_HA, layer


class Events:
    def setUp(self):
        super().setUp()
        self.run_node(layer("app.base", "/srv") + layer("other.base", "/other"))

    def follow(self, *words):
        with (self.folder / "followed").open("w") as out, (self.folder / "complaints").open("w") as err:
            follower = subprocess.Popen(
                [OCF_HA, "events", "--follow", *words], env=self.env, stdout=out, stderr=err
            )
        self.addCleanup(follower.wait)
        self.addCleanup(follower.kill)

    def followed(self):
        return (self.folder / "followed").read_text().rpartition("\n")[0].splitlines()

    def test_each_event_of_a_service_comes_once(self):
        self.follow("app", "--json")
        self.until(self.followed, "the history")
        for name in "other", "app":
            self.said("stop", name, "--wait")
        self.until(lambda: any("stop app.base" in line for line in self.followed()), "the stop")
        self.until(
            lambda: [json.loads(line) for line in self.followed()] == self.json("events", "app")["events"],
            "all of them",
        )
        self.assertEqual({json.loads(line)["service"] for line in self.followed()}, {"app"})
        for words in [], ["--follow"]:
            self.assertExits(self.ha("events", "apq", *words), 1, "did you mean 'app'")

    def test_it_outlasts_the_store(self):
        self.follow()
        self.until(self.followed, "the history")
        self.terminate()
        self.lose_store()
        self.until(lambda: "waiting for the store" in (self.folder / "complaints").read_text(), "a complaint")
        self.start_node()
        self.said("attribute", "set", "solo", "rack", "7", SUDO_USER="")
        self.until(lambda: any("rack of solo is set to 7 by " in line for line in self.followed()), "news")


class OnSqlite(Events, either_store.OnSqlite):
    pass


class OnEtcd(Events, either_store.OnEtcd):
    pass
