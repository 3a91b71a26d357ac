// Single scenes on the core, with edges that answer at once. The agent runs on b, and the pod on a.
#include <ocfkit/kube/decide.hpp>

#include <doctest/doctest.h>

using namespace ocfkit;
using namespace ocfkit::kube;
using namespace std::chrono_literals;

namespace {

using Kind = config::Volume::Kind;

struct Scene {
    Scene() {
        for (const auto* name : {"a", "b", "c"})
            cluster.nodes[name] = {.id = {"", name, name}, .is_ready = true};
        add_volume("r0");
        add_pod("1");
        cluster.attachments["at"] = {{"", "at", "at"}, "a", "pv-r0"};
        cluster.nodes["a"].volumes_in_use = {"another", name_in_use(cluster.volumes["pv-r0"])};
    }

    void add_volume(const std::string& resource) {
        const auto name = "pv-" + resource;
        cluster.volumes[name] = {
            {"", name, name}, {.kind = Kind::replicated}, resource, resource, {"ns", resource}};
        drbd[resource] = {.quorum_setting = "majority",
                          .has_quorum = true,
                          .is_up_to_date = true,
                          .links = {{"a", "0", "Connected", true}, {"c", "2", "Connected"}}};
    }

    void add_pod(const std::string& uid) {
        cluster.pods["ns/db"] = {
            {"ns", "db", uid}, "a", Owner{"StatefulSet", "db", "db"}, {{{.name = "data"}, "r0"}}};
    }

    Pod& pod() { return cluster.pods.at("ns/db"); }

    /// The times in the story count from here.
    void lose_peer() {
        run(1s);
        drbd["r0"].links[0] = {"a", "0", "Connecting"};
        start = now;
    }

    void run(Milliseconds span) {
        for (const auto end = now + span; now < end; now += 100ms)
            for (int round = 0; round < 12; ++round) {
                view.drbd = {now, now, reads_drbd ? std::optional(drbd) : std::nullopt};
                const auto decision = decide(memory, settings, view, now);
                gauges = decision.gauges;
                for (const auto& effect : decision.effects)
                    std::visit([&](const auto& each) { carry_out(each); }, effect);
                if (decision.effects.empty())
                    break;
            }
    }

    void carry_out(const Write& write) {
        const auto kind = std::visit([&](const auto& action) { return apply(action); }, write.action);
        take_outcome(memory, settings, write.key, {kind}, now);
    }
    void carry_out(const Notice& notice) { notes += notice.reason + ": " + notice.note + "\n"; }
    void carry_out(const TakeCensus& read) {
        auto pods = cluster.pods;
        std::erase_if(pods, [&](const auto& entry) { return entry.second.node != read.node; });
        view.censuses[read.node] = {now, now, Census{cluster.nodes[read.node], pods}};
        if (!lists_pods)
            view.censuses[read.node] = {now, now, std::nullopt, {Outcome::Kind::failed, "etcd is away"}};
    }
    void carry_out(const ReadLease& read) {
        auto& reading = view.leases[read.node] = {now, now, std::nullopt, {Outcome::Kind::denied}};
        if (has_all_rights)
            reading.value = {std::to_string(renews_lease ? (now - start) / 10s : 0), 40s};
    }
    template <class Other>
    void carry_out(const Other&) {}

    Outcome::Kind apply(const Mark& mark) {
        if (!may_patch_nodes)
            return Outcome::Kind::denied;
        auto& node = cluster.nodes[mark.node];
        const auto before = node.taints.size();
        node.taints = mark.taints;
        node.causes = mark.causes;
        return before == mark.taints.size() ? Outcome::Kind::done
                                            : tell(before < mark.taints.size() ? "taint" : "lift");
    }
    Outcome::Kind apply(const Evict& eviction) {
        pod().grace = eviction.grace_seconds;
        return tell("evict");
    }
    Outcome::Kind apply(const DeleteWithoutGrace&) {
        cluster.pods.erase("ns/db");
        view.censuses.clear(); // no time passes here, so the last one would seem to be from after this
        return tell("delete");
    }
    Outcome::Kind apply(const Release& release) {
        if (!has_all_rights)
            return Outcome::Kind::denied;
        cluster.nodes[release.node].volumes_in_use = release.volumes_in_use;
        return tell("release");
    }
    Outcome::Kind apply(const Detach&) {
        cluster.attachments.clear();
        return tell("detach");
    }
    Outcome::Kind apply(const Demote& demotion) {
        drbd[demotion.resource].is_primary = false;
        return tell("demote");
    }

    Outcome::Kind tell(const std::string& what) {
        story += (story.empty() ? "" : ", ") + what + " " + format_duration(now - start);
        return Outcome::Kind::done;
    }

    [[nodiscard]] int times_said(std::string_view words) const {
        int count = 0;
        for (auto at = notes.find(words); at != std::string::npos; at = notes.find(words, at + 1))
            ++count;
        return count;
    }

    Settings settings{"b"};
    View view{.is_current = true};
    Cluster& cluster = view.cluster;
    Resources drbd;
    Memory memory;
    Instant now{1h};
    Instant start = now;
    bool has_all_rights = true;
    bool may_patch_nodes = true;
    bool renews_lease = false;
    bool reads_drbd = true;
    bool lists_pods = true;
    std::string story;
    std::string notes;
    Gauges gauges;
};

} // namespace

TEST_CASE_FIXTURE(Scene, "while all is well, nothing is written or said") {
    run(60s);
    CHECK(story + notes == "");
}

TEST_CASE_FIXTURE(Scene, "when a dead node's pod and volume go") {
    std::string expected = "taint 5s, evict 6s, delete 16s, release 16s, detach 18s";
    SUBCASE("by default") {}
    SUBCASE("a short grace still waits for the lease") {
        settings.grace_seconds = 1;
        expected = "taint 5s, evict 6s, delete 15s, release 15s, detach 17s";
    }
    SUBCASE("with --fast-fail-over") {
        settings.is_fast = true;
        expected = "taint 5s, evict 5.5s, delete 5.5s, release 5.5s, detach 7.5s";
    }
    SUBCASE("NotReady") {
        cluster.nodes["a"].is_ready = false;
        expected = "taint 5s, delete 6s, release 6s, detach 8s";
    }
    SUBCASE("never seen as Primary") {
        drbd["r0"].links[0].is_primary = false;
        expected = "taint 15s, evict 20s, delete 30s, release 30s, detach 32s";
    }
    lose_peer();
    run(40s);
    CHECK(story == expected);
    CHECK(cluster.nodes["a"].volumes_in_use == std::vector<std::string>{"another"});
}

TEST_CASE_FIXTURE(Scene, "under the rights of Piraeus it waits for NotReady, and names each right once") {
    has_all_rights = false;
    lose_peer();
    run(50s);
    cluster.nodes["a"].is_ready = false;
    run(5s);
    CHECK(story == "taint 5s, evict 6s, delete 50s, detach 50s");
    CHECK(times_said("get leases") == 1);
    CHECK(times_said("patch nodes/status") == 1);
}

TEST_CASE_FIXTURE(Scene, "a pod that may still run is not deleted without grace") {
    std::string reason = "renews its lease";
    SUBCASE("its kubelet lives") {
        renews_lease = true;
    }
    SUBCASE("its kubelet lives, and reports trouble") {
        renews_lease = cluster.nodes["a"].reports_trouble = true;
        cluster.nodes["a"].is_ready = false;
    }
    SUBCASE("it has a second volume, of which this node has no replica") {
        add_volume("r1");
        drbd.erase("r1");
        pod().volumes.push_back({{.name = "log"}, "r1"});
        reason = "may still be writing to r1";
    }
    SUBCASE("it has a second volume with quorum") {
        add_volume("r1");
        pod().volumes.push_back({{.name = "log"}, "r1"});
        reason = "may still be writing to r1";
    }
    lose_peer();
    run(60s);
    CHECK(story == "taint 5s, evict 6s");
    CHECK(times_said(reason) == 1);
}

TEST_CASE_FIXTURE(Scene, "a survivor that cannot be sure does nothing") {
    lose_peer();
    SUBCASE("outdated or diskless") {
        drbd["r0"].is_up_to_date = false;
    }
    SUBCASE("without quorum") {
        drbd["r0"].has_quorum = false;
    }
    SUBCASE("another Primary") {
        drbd["r0"].links[1].is_primary = true;
    }
    SUBCASE("another kind of quorum") {
        drbd["r0"].quorum_setting = "1";
    }
    SUBCASE("only readers") {
        pod().volumes[0].is_read_only_claim = true;
    }
    SUBCASE("a broken watch") {
        view.is_current = false;
    }
    run(60s);
    CHECK(story == "");
}

TEST_CASE_FIXTURE(Scene, "a peer that is no node is told of, before the loss and at it") {
    drbd["r0"].links[0].peer = "satellite-x";
    run(2s);
    CHECK(times_said("FailOverUnprotected") == 1);
    drbd["r0"].links[0] = {"satellite-x", "0", "Connecting"};
    run(20s);
    CHECK(times_said("FailOverHeld") == 1);
    cluster.pods["linstor/satellite-x"] = {
        .id = {"linstor", "satellite-x", "s"}, .node = "a", .is_satellite = true};
    run(16s);
    CHECK(story == "taint 37s");
}

TEST_CASE_FIXTURE(Scene, "a pod's own node tells of a volume that has too few replicas") {
    settings.node = "a";
    drbd["r0"].is_primary = true;
    drbd["r0"].links = {{"b", "1", "Connected"}, {"c", "2", "Connected"}};
    run(5s);
    CHECK(notes == "");
    drbd["r0"].links.pop_back();
    run(5s);
    CHECK(times_said("no node would have both the data and the quorum of r0") == 1);
    CHECK(gauges.unprotected_pods == 1);
}

TEST_CASE_FIXTURE(Scene, "a pod's own node tells of a volume that is not on DRBD") {
    settings.node = "a";
    drbd.clear();
    bool is_told = false;
    SUBCASE("once the pod has started") {
        is_told = true;
    }
    SUBCASE("also beside a volume that is") {
        add_volume("r1");
        pod().volumes.push_back({{.name = "more"}, "r1"});
        is_told = true;
    }
    SUBCASE("not while it waits for the volume") {
        pod().is_pending = true;
    }
    SUBCASE("not if DRBD cannot be read") {
        reads_drbd = false;
    }
    SUBCASE("and no other node does") {
        settings.node = "b";
    }
    run(30s);
    CHECK(times_said("DRBD on a does not have its volume r0") == (is_told ? 1 : 0));
    CHECK(gauges.unprotected_pods == (is_told ? 1 : 0));
}

TEST_CASE_FIXTURE(Scene, "no stall is silent") {
    std::string words;
    lose_peer();
    SUBCASE("the census fails") {
        lists_pods = false;
        words = "etcd is away";
    }
    SUBCASE("only a tie-breaker's agent is left") {
        drbd["r0"].is_up_to_date = cluster.nodes["a"].is_ready = false;
        words = "no agent with an up-to-date copy";
    }
    SUBCASE("the quorum setting is unknown") {
        drbd["r0"].quorum_setting.reset();
        words = "quorum setting is unknown";
    }
    SUBCASE("a Pending pod keeps the old primary") {
        settings.node = "a";
        drbd["r0"].is_primary = drbd["r0"].is_suspended = pod().is_pending = true;
        words = "is Pending there";
    }
    run(60s);
    CHECK(times_said(words) == 1);
    CHECK(!pod().grace);
}

TEST_CASE_FIXTURE(Scene, "a deletion that was left half done is repeated") {
    pod().grace = 0;
    lose_peer();
    run(9s);
    CHECK(story == "taint 5s, delete 8s, release 8s");
}

TEST_CASE_FIXTURE(Scene, "a failed read of DRBD delays a fail-over, and does not begin it anew") {
    lose_peer();
    run(4s);
    reads_drbd = false;
    run(5s);
    reads_drbd = true;
    run(2s);
    CHECK(story == "taint 9s, evict 10s");
}

TEST_CASE_FIXTURE(Scene, "without leases, --fast-fail-over waits only for the grace") {
    settings.is_fast = true;
    has_all_rights = false;
    lose_peer();
    run(20s);
    CHECK(story == "taint 5s, evict 5.5s, delete 15.5s, detach 15.5s");
}

TEST_CASE_FIXTURE(Scene, "a node lifts its own taint once the volume has long been used only elsewhere") {
    settings.node = "a";
    drbd["r0"] = {.quorum_setting = "majority"};
    run(10s);
    pod().node = "b";
    cluster.attachments.clear();
    run(130s);
    CHECK(story == "taint 5s, lift 130s");
}

TEST_CASE("a pod's other volumes") {
    struct Case {
        config::Volume volume;
        bool moves;
    };
    for (const auto& each : std::vector<Case>{{{Kind::host, "zone", "", "/etc/localtime", false}, true},
                                              {{Kind::host, "zone", "", "/etc/localtime", true}, false},
                                              {{Kind::host, "models", "", "/srv/models", false}, false},
                                              {{Kind::host, "stick", "", "/run/media/usb", false}, false},
                                              {{Kind::foreign, "share", "", "", false}, true},
                                              {{Kind::foreign, "share", "", "", true}, false}}) {
        Scene scene;
        scene.pod().volumes.push_back({each.volume});
        scene.lose_peer();
        scene.run(7s);
        CAPTURE(each.volume.name);
        CHECK(scene.story == (each.moves ? "taint 5s, evict 6s" : "taint 5s"));
        CHECK(scene.gauges.unprotected_pods == (each.moves ? 0 : 1));
        CHECK(scene.times_said("its volume " + each.volume.name) == (each.moves ? 0 : 2));
    }
}

TEST_CASE_FIXTURE(Scene, "a replacement with the same name gets a wait of its own, and the third a pause") {
    cluster.nodes["a"].is_ready = false;
    cluster.attachments.clear();
    cluster.pods["ns/keeper"] = {{"ns", "keeper", "k"}, "a", std::nullopt, pod().volumes};
    lose_peer();
    run(10s);
    add_pod("2");
    run(21s);
    add_pod("3");
    run(40s);
    CHECK(story == "taint 5s, delete 6s, delete 30s, delete 60s");
    CHECK(times_said("backs off") == 1);
}

TEST_CASE_FIXTURE(Scene, "a lifted taint is an objection, after which the wait is longer") {
    lose_peer();
    run(5500ms);
    apply(Mark{"a"});
    run(31s);
    CHECK(story == "taint 5s, lift 5.5s, taint 35.5s");
}

TEST_CASE_FIXTURE(Scene, "without taints, the annotation asks for objections") {
    settings.taints_nodes = false;
    lose_peer();
    SUBCASE("nobody objects") {
        run(7s);
        CHECK(story == "evict 6s");
        CHECK(cluster.nodes["a"].causes.lost_quorum == Names{"r0"});
    }
    SUBCASE("somebody does") {
        run(5500ms);
        apply(Mark{"a"});
        run(30s);
        CHECK(story == "");
    }
    SUBCASE("it may not be written") {
        may_patch_nodes = false;
        run(7s);
        CHECK(story == "evict 6s");
        CHECK(times_said("patch nodes") == 1);
    }
}

TEST_CASE_FIXTURE(Scene, "a taint outlasts the fail-over, and goes when the peer is back") {
    settings.is_fast = true;
    lose_peer();
    run(20s);
    add_pod("2");
    pod().node = "c";
    run(100s);
    drbd["r0"].links[0].state = "Connected";
    run(1s);
    CHECK(story.ends_with("detach 7.5s, lift 120s"));
    CHECK(cluster.nodes["a"].causes == Causes());
}

TEST_CASE_FIXTURE(Scene, "the old primary") {
    settings.node = "a";
    drbd["r0"] = {
        .quorum_setting = "majority", .is_primary = true, .is_up_to_date = true, .is_suspended = true};
    std::string expected = "taint 5s";
    SUBCASE("is not demoted while its pod stays") {}
    SUBCASE("is demoted once its pod is being deleted") {
        pod().grace = 10;
        expected = "demote 0ms, taint 5s";
    }
    SUBCASE("is not demoted during a snapshot") {
        pod().grace = 10;
        drbd["r0"].is_suspended_by_user = true;
    }
    SUBCASE("is left alone if no volume stands for it") {
        cluster.volumes.clear();
        expected = "";
    }
    SUBCASE("is not tainted if the others take no pods") {
        cluster.nodes["b"].is_cordoned = true;
        cluster.nodes["c"].taints = {{"node-role.kubernetes.io/control-plane", "", "NoSchedule"}};
        expected = "";
    }
    run(10s);
    CHECK(story == expected);
}
