"""Daemons on one etcd on the loopback: waiting for it, the watchdog's socket, and fence agents."""

import signal

from ha.daemons import free_port, metrics
from ha.on_etcd import EtcdCase, TwoMembersCase
from ha.one_node import layer, resource
from run.harness import SCRIPTED
from support import needs

BASE = layer("app.base", "/srv")


class OneMember(EtcdCase):
    CLUSTER = '[cluster]\nnodes = ["n1"]\nfence_timeout = "10s"\n'

    def test_it_waits_for_etcd_and_can_leave_without_it(self):
        self.configure(BASE)
        self.start("--node", "n1")
        self.await_log("waiting for the store: ")
        etcd = self.start_etcd()
        self.await_running("app.base")
        self.kill(self.daemon)
        etcd.kill()
        for number, left in [(signal.SIGTERM, ["app.base"]), (signal.SIGINT, [])]:
            self.start("--node", "n1")
            self.await_log("waiting for the store: ")
            self.daemon.send_signal(number)
            self.assertEnds(self.daemon, 0)
            self.assertEqual(self.running(), left)

    def test_an_outage_is_logged_once(self):
        etcd = self.start_etcd()
        self.serve(BASE, "--node", "n1")
        self.await_running("app.base")
        etcd.kill()
        etcd.wait()
        self.await_running()
        self.start_etcd()
        self.await_running("app.base")
        self.await_log("the store works again")
        self.assertEqual(len([line for line in self.errors() if "the store" in line]), 1, self.daemon.said())

    def watched(self):
        """Starts a daemon, and gives the watchdog's listener and its connection."""
        self.start_etcd()
        listener = self.listen_as_watchdog()
        self.serve(BASE, "--node", "n1", "--watchdog", "watchdog")
        return listener, self.accept(listener)

    def test_the_watchdog_is_fed_and_only_a_clean_end_disarms_it(self):
        listener, lines = self.watched()
        self.assertEqual([lines.readline() for _ in range(3)], ["feed 2000\n"] * 3)
        self.await_running("app.base")
        self.kill(self.daemon)
        self.assertLessEqual(set(lines), {"feed 2000\n"})
        self.serve(BASE, "--node", "n1", "--watchdog", "watchdog")
        lines = self.accept(listener)
        self.await_monitor("app.base")
        self.terminate()
        heard = list(lines)
        self.assertEqual((set(heard[:-1]), heard[-1]), ({"feed 2000\n"}, "disarm\n"))
        self.assertEqual(self.log(), ["start app.base"])

    def test_a_watchdog_that_is_gone_ends_the_daemon(self):
        listener, lines = self.watched()
        lines.close()
        self.assertEqual((lines := self.accept(listener)).readline(), "feed 2000\n")
        listener.close()
        lines.close()
        self.assertEnds(self.daemon, 1)
        self.assertIn("the daemon ends: the watchdog watchdog cannot be fed", self.daemon.said())

    def test_nothing_starts_unless_the_watchdog_is_armed(self):
        self.start_etcd()
        self.serve(BASE, "--node", "n1", "--watchdog", "/dev/null")
        self.assertEnds(self.daemon, 1)
        self.assertIn("/dev/null does not answer as a watchdog", self.daemon.said())
        self.assertEqual(self.log(), [])


@needs("fence_dummy")
class TwoMembers(TwoMembersCase):
    SCRIPT = ('F=$T/on-$OCF_RESKEY_CRM_meta_on_node; case $1 in monitor) [ -e "$F" ] || exit 7 ;; '
              'stop) rm -f "$F" ;; start) attrd_updater -n mark -U "$F"; '
              'cat "$T/power" >"$F"; export -p >"$F.env" ;; esac')

    def test_no_variable_turns_fencing_off(self):
        """Release 0.1.0 obeyed this one."""
        self.env["OCF_HA_PLANTED_BUG"] = "recovery-without-fencing"
        self.start_etcd()
        text = '[rule.home]\nservices = ["app"]\nnodes = ["n2"]\n'
        text += resource("app.one", SCRIPTED, script=self.SCRIPT)
        self.write("power", "on")
        self.configure(text)
        first, second = self.member("n1"), self.member("n2")
        self.await_log(" configuration 1")
        self.await_service("app", node="n2", running=True)
        self.kill(second)
        self.daemon = first
        self.await_log("-> fence")
        self.until(lambda: self.service("app")["cause"] not in ("silent-node", "under-way"), "a decision")
        self.assertIn("confirm-down n2", self.service("app")["remedy"] or "", first.said())
        self.assertFalse((self.folder / "on-n1").exists(), first.said())

    def test_a_fence_agent_comes_before_recovery(self):
        self.start_etcd()
        power = self.write("power", "on")
        text = (f'[node.n2]\nfence_agent = "fence_dummy"\nfence_options = {{ status_file = "{power}" }}\n'
                '[rule.home]\nservices = ["app"]\nnodes = ["n2:2", "n1:1"]\n'
                + resource("app.one", SCRIPTED, script=self.SCRIPT))
        port = free_port()
        self.configure(text)
        first = self.member("n1", "--metrics", f"127.0.0.1:{port}")
        self.await_log("n2 is missing")
        self.said("confirm-down", "n2")
        self.await_log("this node is the master")
        self.await_service("app", node="n1", running=True)
        second = self.member("n2")
        self.await_service("app", node="n2", running=True)

        def as_agent(command):
            return self.call("sh", "-c", f". ./on-n1.env; {command}").stdout.strip()
        self.until(lambda: as_agent("crm_attribute -N n2 -l reboot -n mark -Gq").endswith("/on-n2"),
                   "its attribute")
        self.assertEqual(as_agent("crm_node -p"), "n1 n2")

        self.kill(second)
        self.daemon = first
        self.await_service("app", node="n1", running=True)
        self.assertEqual((self.folder / "on-n1").read_text(), "off")
        self.assertEqual(as_agent("crm_node -l"), "1 n1 member\n2 n2 lost")
        figures = metrics(port)
        self.assertEqual([figures[name] for name in ("fencings_total", "fence_agent_runs_total",
                                                     "fence_agent_failures_total")], [1, 1, 0])
        self.assertIn("heartbeat_age_seconds", figures)
