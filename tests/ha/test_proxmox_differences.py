"""scripts/check-proxmox-differences, on scenarios of our own."""

import json

from support import BUILD, SOURCE, Case

NODES = {name: {"power": "off", "network": "off"} for name in "abc"}
LISTED = '[deleted]\nreason = "It cannot be stopped."\nstuck = { "fa:0001" = "error on c" }\n'


class Differences(Case):
    def setUp(self):
        super().setUp()
        self.scenario("same", "vm:7", "power c off")
        self.scenario("stuck", "fa:0001", "service fa:0001 delete")

    def scenario(self, name, guest, command):
        files = {"hardware_status": NODES,
                 "service_config": {guest: {"node": "c", "state": "started"}},
                 "cmdlist": [[f"power {node} on" for node in NODES], [command]]}
        for file, content in files.items():
            self.write(f"scenarios/{name}/{file}", json.dumps(content))

    def assertChecks(self, listed, status, words):
        run = self.call(SOURCE / "scripts/check-proxmox-differences", "scenarios", BUILD / "bin/ocf-ha",
                        self.write("list.toml", listed))
        self.assertIn(words, run.stdout + run.stderr)
        self.assertEqual(run.returncode, status)

    def test_a_listed_difference_passes(self):
        self.assertChecks(LISTED, 0, "of 2 scenarios, 1 end as in Proxmox, and 1 differ as listed")

    def test_a_list_that_is_wrong_fails(self):
        for listed, words in [
            ("", "stuck: it differs, and is not listed: fa:0001 is error on c, in Proxmox removed"),
            (LISTED.replace("on c", "on b"), "stuck: its difference has changed"),
            (LISTED + 'same = { "vm:7" = "started on b" }', "same: it is listed, and no longer differs"),
            (LISTED + 'gone = { "vm:7" = "removed" }', "gone: it is listed, and there is no such scenario"),
            (LISTED.replace("It cannot be stopped.", ""), "[deleted] has no reason"),
        ]:
            with self.subTest(words):
                self.assertChecks(listed, 1, words)

    def test_a_scenario_that_does_not_play_fails(self):
        self.scenario("broken", "vm:7", "power d on")
        self.assertChecks(LISTED, 1, "broken: it does not play: exit status 2")
