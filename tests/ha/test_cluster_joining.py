"""Hosts join and leave, with tokens, checks and interruptions, while a service runs on."""

import re

from ha.bare_hosts import CONFIGURATION, FOLDER, HostsCase, address, watchdog


class Joining(HostsCase):
    def assert_untouched(self, host):
        self.assertLessEqual(set(self.sh(host, f"ls {FOLDER}").split()), {"claim"})
        self.assertEqual(self.sh(host, "ls /etc/enabled-units 2>/dev/null || :"), "")

    def check_tokens(self, used):
        self.refused("n3", [*used, "--witness"], "has been used")
        self.refused("n3", [*self.token("n1", "--expires", "1ms"), "--witness"], "has expired")
        _, member, token = self.token("n2")
        mark, authority, secret = token.split("-")
        foreign, unknown = f"{mark}-{secret}-{secret}", f"{mark}-{authority}-{authority}"
        said = [self.refused("n3", ["join", member, foreign, "--witness"], "another cluster"),
                self.refused("n3", ["join", member, unknown, "--witness"], "does not know"),
                self.refused("n3", ["join", member, token[:-1], "--witness"], "not a whole token"),
                self.refused("n3", ["join", token, member, "--witness"], "and then the token"),
                self.refused("n3", ["join", member, token, "--watchdog", "/run/gone"], "no watchdog at"),
                self.refused("n3", ["join", member, token, "--witness", "--node", "n1"], "n1 already")]
        self.sh("n3", "nft 'add table ip f; add chain ip f in { type filter hook input priority 0; };"
                      " add rule ip f in tcp dport 2580 reject with tcp reset'")
        said.append(self.refused("n3", ["join", member, token, "--witness"], "cannot reach 192.0.2.3:2580"))
        self.sh("n3", "nft delete table ip f")
        self.assert_untouched("n3")
        said += [self.ha("n1", "events"), self.etcdctl("n1", "get", "/ocfkit/roster").stdout,
                 *(log.read_text() for log in self.room.folder.glob("n?/*.log"))]
        self.assertNotIn(secret[:-1], "".join(said))
        return member, token

    def test_a_lone_node_becomes_a_cluster_and_a_lone_node_again(self):
        self.boot("n1", "n2", "n3")
        self.sh("n1", "install -D /dev/stdin /etc/ocf-ha/services.toml", stdin=CONFIGURATION)
        self.sh("n1", "systemctl enable --now ocf-ha.service")
        self.await_holder("n1")
        self.ha("n1", "stop", "idle", "--wait")
        has_moved = self.watch_address("n1")
        self.refused("n1", ["init", "--address", "192.0.2.9", *watchdog("n1")], "not an address of this host")

        said = self.interrupted("n1", "init", "--address", address("n1"), *watchdog("n1"))
        line = re.findall(r"ocf-ha (join .*)", said)[0].split()
        self.assertIn("does not survive the loss of n1", self.interrupted("n2", *line, *watchdog("n2")))
        self.assertEqual(self.seats("n1"), {"n1": "voter", "n2": "learner"})
        self.assertIn("has joined", self.ha("n2", *line, *watchdog("n2")))
        self.refused("n2", ["init", "--address", address("n2"), *watchdog("n2")], "a cluster already")
        self.assertEqual(self.ha("n2", "config", "show"),
                         CONFIGURATION.replace("test\n", 'test\nnodes = ["n1", "n2"]\n'))

        member, token = self.check_tokens(line)
        self.ha("n3", "join", member, "-", "--witness", stdin=token + "\n")
        self.assertEqual(self.seats("n1"), {"n1": "voter", "n2": "voter", "n3": "voter"})

        self.refused("n1", ["leave"], "still has web")
        self.interrupted("n2", "leave")
        self.assert_untouched("n2")
        self.await_seats("n1", n1="voter", n3="learner")
        self.assertEqual([node["name"] for node in self.status("n1")["nodes"]], ["n1"])
        self.refused("n2", [*line, *watchdog("n2")], "has been used")
        self.refused("n1", ["leave"], "last node")
        self.room.power_off("n3")
        self.assertIn("n3 is taken out", self.ha("n1", "leave", "n3"))

        self.interrupted("n1", "leave")
        self.assertIn("nothing is changed", self.ha("n1", "leave"))
        self.await_nodes("n1", "n1")
        self.await_services("n1")
        self.assertFalse(has_moved())
        self.sh("n1", "test ! -e /run/idle")

    def test_a_third_host_that_dies_while_it_joins_leaves_no_pair_of_voters(self):
        self.boot("n1", "n2", "n3")
        self.sh("n1", "install -D /dev/stdin /etc/ocf-ha/services.toml", stdin=CONFIGURATION)
        self.ha("n1", "init", "--address", address("n1"), "--watchdog", "none")
        self.ha("n2", *self.token("n1"), "--watchdog", "none")
        line = *self.token("n1"), "--witness"
        self.sh("n3", "mkdir /srv/bin; install /dev/stdin /srv/bin/systemctl", stdin=(
            '#!/bin/sh\n[ "$1" != restart ] || exec sleep 600\nexec /run/rig/bin/systemctl "$@"\n'))
        self.sh("n3", f"PATH=/srv/bin:$PATH setsid --fork ocf-ha {' '.join(line)} >/dev/null 2>&1 </dev/null")
        self.await_seats("n1", n1="voter", n2="voter")
        self.room.power_off("n3")
        self.await_seats("n1", n1="voter", n2="learner")

        # A learner's copy will do for a recovery.
        self.room.power_off("n1")
        self.ha("n2", "recover", "--alone", "--confirm-down", "n1,n3")
        self.await_holder("n2")
        self.boot("n1", "n3")
        self.assertIn("has joined", self.ha("n3", *line))
        self.await_seats("n2", n1="voter", n2="voter", n3="voter")
        self.await_nodes("n2", "n1", "n2")
        self.assertEqual(self.holders(), ["n2"])

        self.ha("n3", "leave")
        self.await_seats("n2", n1="voter", n2="learner")
        self.ha("n1", "leave")
        self.assertEqual(self.seats("n2"), {"n2": "voter"})

    def test_a_host_that_was_taken_out_does_not_come_back_by_itself(self):
        self.form()
        self.await_holder("n1")
        self.room.power_off("n2")
        self.ha("n1", "leave", "n2")
        self.room.run("touch", "/run/rig/n2/disk/lib/ocf-ha/store.db")  # as an interrupted command leaves one
        self.boot("n2")
        self.until(lambda: "ocf-ha.service" not in self.sh("n2", "ls /etc/enabled-units /run"),
                   "its daemon to be ended and disabled")
        self.assertNotIn("lone node", self.ha("n2", "leave"))
        self.assert_untouched("n2")

        self.sh("n1", "systemctl stop ocf-ha.service; systemctl stop ocf-ha-etcd.service")
        self.refused("n1", ["leave", "--force"], "still runs")

    def test_there_are_five_voters_at_most(self):
        others = [f"n{number}" for number in range(2, 7)]
        self.boot("n1", *others)
        self.ha("n1", "init", "--address", address("n1"), "--watchdog", "none")
        self.at_once(*(lambda host=host: self.ha(host, *self.token("n1"), "--watchdog", "none")
                       for host in others))
        seats = self.seats("n1")
        self.assertEqual(sorted(seats.values()), ["none", *["voter"] * 5])
        self.await_nodes("n1", "n1", *others)
        self.assertIn("any two of", said := self.ha("n1", "members"))
        self.assertIn("no fencing for n1", said)
        self.ha("n1", "leave")
        self.await_seats("n2", **dict.fromkeys(others, "voter"))
