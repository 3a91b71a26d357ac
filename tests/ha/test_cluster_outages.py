"""The quick ones among the cases of `scripts/rig outages`."""

from ha.rigging import ClusterCase, outages, settings


class WithChannel(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=5, has_spare=True)

    def test_nothing_stops_while_etcd_is_dead(self):
        outages.play_case(self.rig, "killed")

    def test_a_takeover_waits_for_the_last_promise(self):
        outages.play_case(self.rig, "back-to-others")

    def test_a_second_host_waits_for_a_verdict(self):
        outages.play_case(self.rig, "second-host")


class WithoutChannel(ClusterCase):
    SETTINGS = settings.Settings(fence_timeout=5, has_channel=False)

    def test_without_quorum_the_service_stops(self):
        self.inject("lose-quorum", self.active)
        self.rig.until(lambda: not any(map(self.rig.holdings, settings.NODES)), "the stack to go")
