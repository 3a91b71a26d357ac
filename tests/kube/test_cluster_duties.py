"""What ocf-kube does beside a plain fail-over, and what it must leave alone."""

from .staging import OPT_OUT, UPLOADS, Resource, Scene, accounts, alone, load_tests, objects  # noqa: F401

OTHERS_TAINT = {"key": "example.com/others", "effect": "PreferNoSchedule"}


class HeldBack(Scene):
    def test_a_workload_that_is_evicted_again_and_again_gets_a_rest(self):
        db = self.site.deploy("db")
        self.start()
        for _ in range(2):
            self.a.cut_storage()
            pod = self.site.await_fail_over(db)
            self.a.mend_storage()
            self.await_taints(self.a)
            self.plane.api.delete(pod)
            self.site.await_running(db, self.a)
            self.await_reads(self.b, 2)
        evictions = len(self.site.writes("pods/eviction"))
        self.a.cut_storage()
        self.await_event("FailOverHeld", "backs off")
        self.assertEqual(len(self.site.writes("pods/eviction")), evictions)

    def test_a_finalizer_is_named(self):
        db = self.site.deploy("db")
        pod, = self.site.pods(db)
        self.plane.api.patch(pod, {"metadata": {"finalizers": ["example.com/backup"]}})
        self.start()
        self.a.power_off()
        self.assertEqual(self.await_event("FailOverHeld", "example.com/backup")["regarding"]["name"], "db-0")
        self.await_reads(self.b, 3)
        self.assert_said_once("FailOverHeld", "example.com/backup")
        self.plane.api.patch(pod, {"metadata": {"finalizers": []}})
        self.site.await_fail_over(db)

    def test_an_attachment_that_will_not_go_is_named(self):
        self.site.deploy("db")
        attachment, = self.site.attachments(self.a)
        self.plane.api.patch(attachment, {"metadata": {"finalizers": ["example.com/stuck"]}})
        self.start()
        self.a.power_off()
        event = self.await_event("FailOverHeld", "example.com/stuck")
        self.assertEqual(event["regarding"]["name"], attachment["metadata"]["name"])

    def test_a_peer_that_is_no_node_is_told_of_in_good_time(self):
        self.site.peer_names[self.a.name] = "stranger"
        self.site.deploy("db")
        self.start()
        self.await_event("FailOverUnprotected", "stranger")

    def test_a_missing_right_is_named_and_used_once_it_is_given(self):
        rights = {key: verbs for key, verbs in accounts.PIRAEUS_RIGHTS.items() if key != ":pods/eviction"}
        accounts.create(self.plane.api, "cannot-evict", rights)
        self.use(self.new_site("cannot-evict"))
        db = self.site.deploy("db")
        self.start()
        self.a.cut_storage()
        self.await_event("FailOverHeld", "pods/eviction")
        self.await_reads(self.b, 3)
        self.assert_said_once("FailOverHeld", "pods/eviction")
        self.assert_stays(db)
        accounts.grant(self.plane.api, "cannot-evict", accounts.PIRAEUS)
        self.site.await_fail_over(db)

    def test_a_volume_stays_while_one_of_its_pods_does(self):
        db = self.site.deploy("db")
        self.site.deploy(db._replace(name="backup"), kind="Pod")
        self.start()
        self.a.power_off()
        self.await_event("FailOverHeld", "backup")
        self.site.until(lambda: "node.kubernetes.io/unreachable" in self.a.taints(), "a to be NotReady")
        self.await_reads(self.b, 3)
        self.assert_stays(db._replace(name="backup"))


class FailOver(Scene):
    def test_a_live_node_gives_its_pod_up_in_good_order(self):
        """Its kubelet cannot end the pod until the volume is demoted."""
        db = self.site.deploy("db")
        self.start()
        self.a.cut_storage()
        self.site.await_fail_over(db)
        self.assertEqual(self.site.writes("pods"), [])
        evicted = self.site.writes("pods/eviction")[0].time
        demoted, = (moment for moment, command in self.a.drbdsetup.calls if command.startswith("secondary"))
        self.assertTrue([call for call in self.site.calls(self.a) if evicted < call.time < demoted
                         and (call.verb, call.resource) == ("list", "pods")
                         and "resourceVersion" not in call.uri], "no fresh read came before the demotion")

    def test_a_pod_takes_both_its_volumes_along(self):
        db = self.site.add_volume("db")._replace(more_volumes=[self.site.add_volume("journal").volume])
        self.site.deploy(db)
        self.start()
        self.a.power_off()
        self.site.await_fail_over(db)

    def test_a_node_that_reboots_after_the_eviction_ends_its_own_pod(self):
        db = self.site.deploy("db")
        self.start("--grace-period-seconds=600")
        self.a.kubelet.seems_ready = True
        self.a.power_off()
        self.site.until(lambda: "deletionTimestamp" in self.site.pods()[0]["metadata"], "the eviction")
        self.a.power_on()
        self.site.await_running(db, *self.site.nodes)
        self.await_taints(self.a)
        self.assertEqual(self.site.writes("pods"), [])

    def test_connections_that_die_with_the_node_hold_nothing_up(self):
        db = self.site.deploy("db")
        self.start()
        self.await_reads(self.b, 2)
        self.b.silence_watches()
        self.a.power_off()
        self.site.await_fail_over(db)

    def test_an_agent_that_starts_after_the_loss_still_acts(self):
        db = self.site.deploy("db")
        self.a.power_off()
        self.start(nodes=[self.b, self.c])
        self.site.await_fail_over(db)

    def test_a_pending_pod_leaves_the_dead_node_too(self):
        db = self.site.add_volume("db")
        self.start()
        self.a.kubelet.fall_silent()
        self.site.submit(db)
        self.site.until(lambda: self.site.attachments(self.a), "the pod to be placed")
        self.a.power_off()
        self.site.await_fail_over(db)

    def test_peers_may_be_named_after_their_satellite_pods(self):
        for node in self.site.nodes:
            name = self.site.peer_names[node.name] = f"linstor-satellite.{node.name}-x7k2p"
            labels = {"app.kubernetes.io/component": "linstor-satellite"}
            spec = {"nodeName": node.name, "containers": [{"name": "main", "image": "none"}]}
            self.site.create(objects.workload("Pod", name, self.site.name, spec, {"labels": labels}))
        db = self.site.deploy("db")
        self.start()
        self.a.power_off()
        self.site.await_fail_over(db)

    def test_fail_over_unsafe_pods_overrides_all_but_the_annotation(self):
        local = self.site.deploy("local", host_paths=[UPLOADS])
        opted = self.site.deploy("opted", metadata=OPT_OUT)
        self.start("--fail-over-unsafe-pods")
        self.a.power_off()
        self.site.await_fail_over(local)
        self.assert_stays(opted)

    def test_fast_fail_over_does_not_wait_for_the_grace(self):
        db = self.site.deploy("db")
        self.start("--fast-fail-over", "--grace-period-seconds=600")
        self.a.kubelet.seems_ready = True
        self.a.power_off()
        self.site.await_fail_over(db)

    def test_forced_errors_taint_the_node_and_evict_with_grace(self):
        db, opted = self.site.deploy("db", host_paths=[UPLOADS]), self.site.deploy("opted", metadata=OPT_OUT)
        self.start()
        for workload in db, opted:
            self.site.drbd.force_secondary(workload.resource.name, self.a.name)
        self.await_taints(self.a, objects.FORCED_ERRORS)
        self.site.await_fail_over(db)
        self.assertEqual(self.site.writes("pods"), [])
        self.assert_stays(opted)
        self.assertEqual({event["action"] for event in self.site.events("VolumeForcingIoErrors")},
                         {"TaintedNode", "EvictedPod"})

        self.plane.api.delete(self.site.pods(opted)[0])
        self.await_taints(self.a)
        self.await_event("NoVolumeForcingIoErrors")


class Taints(Scene):
    def test_a_taint_names_the_volumes_in_use_and_goes_with_its_cause(self):
        opted = self.site.deploy("opted", metadata=OPT_OUT)
        idle = self.site.add_volume("idle")
        self.plane.api.patch(self.a.created, {"spec": {"taints": [OTHERS_TAINT]}})
        self.start()
        self.a.cut_storage()
        self.await_taints(self.a, objects.LOST_QUORUM)
        self.assertEqual(self.a.read()["metadata"]["annotations"]["ocfkit/lost-quorum"], opted.resource.name)
        note = self.await_event("NodeStorageQuorumLost", opted.resource.name)["note"]
        self.assertNotIn(idle.resource.name, note)

        self.a.agent.kill()  # any agent may lift it
        self.a.mend_storage()
        self.await_taints(self.a)
        self.assertEqual(self.a.read()["spec"]["taints"], [OTHERS_TAINT])
        self.assertNotIn("ocfkit/lost-quorum", self.a.read()["metadata"]["annotations"])

    def test_a_taint_that_piraeus_left_is_lifted(self):
        self.site.deploy("db")
        left = [{"key": key, "effect": "NoSchedule"} for key in (objects.LOST_QUORUM, objects.FORCED_ERRORS)]
        self.plane.api.patch(self.a.created, {"spec": {"taints": left}})
        self.start()
        self.await_taints(self.a)

    def test_disable_node_taints(self):
        db = self.site.deploy("db")
        self.start("--disable-node-taints")
        self.a.power_off()
        self.site.await_fail_over(db)
        self.assertEqual([call for call in self.site.writes("nodes")
                          if objects.LOST_QUORUM in str(call.answer["spec"])], [])
        self.assertEqual(self.a.read()["metadata"]["annotations"]["ocfkit/lost-quorum"], db.resource.name)

    @alone
    def test_the_last_schedulable_node_is_spared(self):
        self.site.deploy("db")
        for node in self.b, self.c:
            self.plane.api.patch(node.created, {"spec": {"unschedulable": True}})
        self.start()
        self.a.cut_storage()
        self.await_event("NodeTaintWithheld")
        self.await_reads(self.b, 3)
        self.assertEqual([call for call in self.site.writes("nodes")
                          if objects.LOST_QUORUM in str(call.answer["spec"])], [])


class LeftAlone(Scene):
    def assert_nothing_is_done(self):
        self.await_reads(self.b, 10)  # longer than any wait before a fail-over
        self.assertEqual([str(call) for call in self.site.writes() if call.resource != "events"], [])
        self.assertEqual([each for node in self.site.nodes for each in node.drbdsetup.commands("second")], [])

    def test_nothing_is_written_while_all_is_well(self):
        self.site.deploy("db")
        self.start()
        self.site.deploy("web", kind="Deployment")
        self.assert_nothing_is_done()
        self.assertEqual([call for call in self.site.calls() if call.is_write], [])

    def test_a_primary_that_keeps_quorum_through_a_third_node(self):
        self.site.deploy("db")
        self.site.deploy(self.site.add_volume("logs", diskless=[self.b]))
        self.start()
        self.a.cut_storage(self.b)
        self.assert_nothing_is_done()

    def test_a_volume_without_quorum_in_its_options(self):
        self.site.deploy(self.site.add_volume("db", quorum="off"))
        self.start()
        self.a.cut_storage()
        self.assert_nothing_is_done()

    def test_a_cluster_in_which_no_node_has_quorum(self):
        db = self.site.deploy("db")
        self.start()
        self.b.cut_storage()
        self.a.cut_storage()
        self.await_reads(self.b, 10)
        self.assert_stays(db)

    def test_a_node_that_loses_only_the_api_server(self):
        self.site.deploy("db")
        self.start()
        self.a.cut_api()
        self.site.until(lambda: "node.kubernetes.io/unreachable" in self.a.taints(), "a to be NotReady")
        self.assert_nothing_is_done()

    def test_short_losses_do_not_add_up(self):
        self.site.deploy("db")
        self.start("--fail-over-timeout=8s")
        for _ in range(4):
            self.a.cut_storage()
            self.await_reads(self.b, 3)
            self.a.mend_storage()
            self.await_reads(self.b, 2)
        self.assertEqual(self.site.writes("nodes", "pods", "pods/eviction"), [])

    def test_a_primary_that_is_paused_for_a_snapshot_or_is_not_kubernetes(self):
        snapshot = self.site.add_volume("snapshot").resource
        snapshot.paused.add(self.a.name)
        self.site.drbd.add(foreign := Resource("by-hand", self.site.drbd.nodes))
        for resource in snapshot, foreign:
            self.site.drbd.open(resource.name, self.a.name)
        self.start()
        self.a.cut_storage()
        self.assert_nothing_is_done()

    def test_a_link_that_stays_down_is_only_reported(self):
        db = self.site.deploy("db")
        self.start()
        with self.site.drbd.changing():
            db.resource.standalone.add(self.b.name)
        self.await_event("DrbdLinkDown", "StandAlone", db.resource.name)
        self.await_event("DrbdLinkDown", "Connecting", db.resource.name)
        self.assert_said_once("DrbdLinkDown", "StandAlone", f"to {self.a.name}")
        self.assertEqual(self.b.agent.metric("ocf_kube_links_down"), 2)
        self.assertEqual({call.resource for call in self.site.writes()}, {"events"})

    def test_observe_only_prints(self):
        self.site.deploy("db")
        self.site.deploy("local", host_paths=[UPLOADS])
        self.start("--observe")
        self.a.cut_storage()
        self.site.until(lambda: "would evict" in self.b.agent.log(), "the line about the eviction")
        self.assert_nothing_is_done()
        self.assertEqual([call for call in self.site.calls() if call.is_write], [])
        self.assertEqual(self.b.agent.log().count("would evict"), 1)
