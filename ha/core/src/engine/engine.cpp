#include "copy_watch.hpp"
#include "departure.hpp"
#include "master.hpp"
#include "membership.hpp"
#include "name_watch.hpp"
#include "peer_talk.hpp"
#include "reporter.hpp"

#include <ocfkit/base/assert.hpp>

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

std::set<std::string> down_nodes(const View& view, const FailureDetector& detector) {
    std::set<std::string> nodes;
    for (const auto& [node, session] : view.sessions)
        if (session.value &&
            (session.value->state == Session::State::closed ||
             (session.value->state == Session::State::ended && detector.liveness(node).is_down)))
            nodes.insert(node);
    return nodes;
}

} // namespace

using Aim = Membership::Aim;

class Engine::Parts {
public:
    explicit Parts(EngineSettings settings)
        : settings_(std::move(settings)), detector_(settings_), membership_(settings_),
          name_(settings_, detector_), talk_(settings_, detector_, membership_),
          master_(settings_, detector_), reporter_(settings_.node), copies_(settings_),
          lrm_({.node = settings_.node, .most_actions = settings_.most_actions, .token = settings_.token}) {
        settings_.has_watchdog = settings_.has_watchdog && !settings_.is_alone;
        lrm_.take_attributes({});
        for (const auto& configuration : settings_.applied_configurations)
            lrm_.configure(configuration->deployment.get());
        lrm_.inherit_all();
    }

    std::vector<Effect> step(std::span<const Event> events, Instant now) {
        if (has_exited_)
            return {};
        OCFKIT_ASSERT(now >= now_, "the clock is monotonic");
        now_ = now;
        detector_.note_awake(now);
        for (const auto& event : events)
            std::visit([&](const auto& happened) { take(happened); }, event);
        if (view_ && view_->configuration.value) {
            read_view();
            work();
            talk_.act(*view_, now_ < patience_ends_, now_, effects_);
            master_.act(*view_, is_willing_to_lead(), now_, effects_);
        } else if (exit_kind_) {
            work_without_store();
        }
        if (exit_kind_)
            exit_if_done();
        for (auto& effect : effects_)
            if (auto* entry = std::get_if<LogEntry>(&effect))
                stamp(*entry);
        return std::exchange(effects_, {});
    }

    [[nodiscard]] Instant next_wake() const {
        if (has_exited_)
            return never;
        return std::min({lrm_.next_wake(), membership_.next_wake(), master_.next_wake(),
                         reporter_.next_wake(), copies_.next_wake(), detector_.next_wake(), talk_.next_wake(),
                         patience_ends_ > now_ ? patience_ends_ : never,
                         name_.is_taken() ? now_ + membership_.timing().heartbeat() : never});
    }

    [[nodiscard]] bool is_master() const { return master_.holds_office(); }
    [[nodiscard]] bool is_member() const { return membership_.is_in_touch(now_); }
    [[nodiscard]] PeerStatus peer_status() const { return talk_.status(now_); }
    [[nodiscard]] Report report() const { return report_of(head_, lrm_); }

private:
    void take(const Observed& observed) {
        if (view_ && observed.view->revision < view_->revision)
            return;
        has_new_view_ = has_new_view_ || view_ != observed.view;
        view_ = observed.view;
        membership_.observe(*view_);
        reporter_.observe(*view_);
    }
    void take(const CommitDone& done) {
        if (done.lane == Lane::session)
            membership_.finish(done, now_, effects_);
        else if (done.lane == Lane::report)
            reporter_.finish(done, now_);
        else
            master_.finish(done, now_, effects_);
        store_fails_ = done.outcome == CommitOutcome::unknown;
    }
    void take(const AgentDone& done) { lrm_.finish(done, now_); }
    void take(const FenceAgentDone& done) { master_.finish(done, now_, effects_); }
    void take(const FenceAgentsChecked& checked) { head_.fence_agent_faults = checked.faults; }
    void take(const AttributesSet& set) { lrm_.take_attributes(head_.attributes = set.attributes); }
    void take(const CopyTested& done) { copies_.finish(done, now_, effects_); }
    void take(const LoadMeasured& measured) { load_ = measured.load; }
    void take(const PeerHeard& heard) {
        if (view_ && view_->configuration.value)
            talk_.hear(heard.message, *view_, now_, effects_);
    }
    void take(const ExitRequested& request) {
        if (exit_kind_ && request.kind <= *exit_kind_)
            return;
        exit_kind_ = request.kind;
        const auto* known = configuration_ ? configuration_.get()
                            : settings_.applied_configurations.empty()
                                ? nullptr
                                : settings_.applied_configurations.back().get();
        departure_ = departure_for(
            request.kind, known != nullptr ? known->deployment.get()->shutdown_policy : ShutdownPolicy{},
            settings_.is_alone);
        // A move may never end, as from beneath an ignored service. The next daemon can take it up.
        patience_ends_ = departure_.stops_services ? never : now_ + 3 * membership_.timing().fence_timeout;
        log(LogEntry::Level::info, fmt::format("this daemon is leaving: {}", departure_.words));
    }

    void stamp(LogEntry& entry) const {
        entry.revision = view_ ? view_->revision : 0;
        if (auto& milestone = entry.milestone;
            milestone.kind == Milestone::Kind::silent || milestone.kind == Milestone::Kind::fencing)
            milestone.silence = detector_.unchanged_for(milestone.node, now_);
    }

    void log(LogEntry::Level level, std::string text) {
        effects_.emplace_back(LogEntry{level, {}, std::move(text)});
    }
    [[nodiscard]] const Deployment& deployment() const { return *configuration_->deployment.get(); }

    void persist() {
        effects_.emplace_back(
            PersistConfigurations{settings_.applied_configurations, settings_.started_clones});
    }

    void take_configuration() {
        configuration_ = view_->configuration.value;
        auto& applied_configurations = settings_.applied_configurations;
        std::erase_if(applied_configurations,
                      [&](const auto& earlier) { return earlier->text == configuration_->text; });
        applied_configurations.push_back(configuration_);
        persist();
        lrm_.configure(configuration_->deployment.get());
        copies_.configure(configuration_->deployment.get());
        head_.configuration = configuration_->version;
        const auto self = std::ranges::find(deployment().nodes, settings_.node, &NodeSettings::name);
        is_listed_ = settings_.is_alone || self != deployment().nodes.end();
        has_fence_agent_ = self != deployment().nodes.end() && !self->fence_agent.empty();
        if (!is_listed_)
            log(LogEntry::Level::warning,
                "the configuration does not list this node, so it gets no services");
    }

    void read_own_session() {
        const auto& [session, revision] = entry_of(view_->sessions, settings_.node);
        const auto before = std::exchange(session_revision_, revision);
        if (!before) {
            const auto& report = entry_of(view_->reports, settings_.node).value;
            lrm_.inherit(report ? *report : Report{}, settings_.started_clones);
        }
        // A lone node starts services even if it cannot write its session.
        const bool is_telling =
            before ? *before != revision : !settings_.is_alone || settings_.is_first_of_boot;
        if (is_telling &&
            (!session || session->state == Session::State::closed || is_of_earlier_boot(*session)))
            lrm_.drop_inheritance();
    }

    /// A daemon writes the session before it starts anything, so none has started anything in this boot.
    [[nodiscard]] bool is_of_earlier_boot(const Session& session) const {
        return host_of(session.owner) == host_of(settings_.token) && !session.boot.empty() &&
               !settings_.boot.empty() && session.boot != settings_.boot;
    }

    void read_new_view() {
        if (view_->manager_status.value != manager_status_) {
            manager_status_ = view_->manager_status.value;
            lrm_.follow(manager_status_);
            has_fence_request_ = manager_status_ && has_fence_request(*manager_status_, settings_.node);
            is_busy_ = manager_status_ && has_busy_services(*manager_status_, settings_.node);
        }
        if (view_->configuration.value != configuration_)
            take_configuration();
        read_own_session();
        lrm_.withhold_promotion(copies_.withheld(*view_));
    }

    void read_view() {
        if (has_new_view_)
            read_new_view();
        if (std::exchange(has_new_view_, false) || now_ >= detector_.next_wake()) {
            detector_.update(*view_, now_);
            talk_.choose_vouchers(*view_);
            lrm_.note_down(down_nodes(*view_, detector_));
        }
        if (std::exchange(detector_version_, detector_.version()) != detector_.version()) {
            auto peers = detector_.peers(*view_);
            has_peers_ = std::ranges::any_of(peers, [&](const auto& peer) {
                return std::ranges::count(deployment().nodes, peer.first, &NodeSettings::name) > 0;
            });
            lrm_.hear(std::move(peers));
        }
        const bool can_be_fenced = settings_.has_watchdog ||
                                   (has_fence_agent_ && !head_.fence_agent_faults.contains(settings_.node));
        lrm_.escalate_failed_stops(deployment().fence_on_failed_stop && can_be_fenced && has_peers_);
        name_.check(membership_.session(), *view_, now_, effects_);
    }

    [[nodiscard]] Mode mode() const {
        const bool in_maintenance = manager_status_ && manager_status_->maintenance.contains(settings_.node);
        if (exit_kind_ && !(in_maintenance && !is_busy_))
            return departure_.mode;
        if (in_maintenance)
            return Mode::maintenance;
        return manager_status_ && manager_status_->disarm && manager_status_->disarm->is_complete
                   ? Mode::disarm
                   : Mode::active;
    }

    [[nodiscard]] bool is_disarmed() const {
        return manager_status_ && manager_status_->disarm && manager_status_->disarm->is_complete;
    }

    /// A disarmed master does nothing more, and one that cannot be reached never will.
    [[nodiscard]] bool waits_for_master() const {
        return departure_.waits_for_master && is_busy_ && !is_disarmed() && membership_.reaches_store(now_) &&
               now_ < patience_ends_;
    }

    /// A failed stop, or an ignored service on top, keeps something active. Only the watchdog can end such a
    /// departure: nobody fences a node whose services are frozen.
    [[nodiscard]] bool cannot_leave() const {
        const auto is_left = [](const auto& service) {
            return std::ranges::any_of(service.second.resources, [](const auto& resource) {
                return resource.second > ResourceState::stopped;
            });
        };
        return exit_kind_ && lrm_mode_ == LrmMode::stop_all && membership_.is_armed() && !lrm_.is_clear() &&
               (is_stranded_ || lrm_.has_done_all_it_can()) && std::ranges::any_of(lrm_.reports(), is_left);
    }

    /// Without the store nobody could fence this node, and its silence would stop the services of all others.
    [[nodiscard]] bool escalates() const {
        return !lrm_.escalation().empty() &&
               !membership_.may_lack_store_since(std::min(escalated_at_, now_), now_);
    }

    [[nodiscard]] Aim aim() const {
        if (escalates() || is_stranded_)
            return Aim::fail;
        if (exit_kind_ && departure_.stops_services) {
            if (lrm_mode_ == LrmMode::stop_all && membership_.is_armed() && lrm_.has_done_all_it_can() &&
                lrm_.has_failed_stop())
                return Aim::fail;
            if (!waits_for_master())
                return Aim::leave;
            return departure_.mode == Mode::maintenance ? Aim::serve : Aim::clear;
        }
        const bool may_park = is_disarmed() || (exit_kind_ && !waits_for_master());
        return may_park && (settings_.is_alone || lrm_.is_idle() || is_parking_) ? Aim::park : Aim::serve;
    }

    void run_lrm() {
        auto output = lrm_.advance(now_);
        escalated_at_ = lrm_.escalation().empty() ? never : std::min(escalated_at_, now_);
        // Before the successors start, or the next daemon could take them for what they replace.
        const bool forgets = settings_.applied_configurations.size() > 1 && !lrm_.has_leftovers();
        if (configuration_ && (forgets || settings_.started_clones != lrm_.started_clones())) {
            if (forgets)
                settings_.applied_configurations = {configuration_};
            settings_.started_clones = lrm_.started_clones();
            persist();
        }
        for (auto& line : output.log_entries)
            effects_.emplace_back(std::move(line));
        for (auto& action : output.actions)
            effects_.emplace_back(std::move(action));
    }

    void work() {
        const auto now_aimed = aim();
        is_parking_ = now_aimed == Aim::park;
        if (std::exchange(is_failing_, now_aimed == Aim::fail) != is_failing_ && is_failing_)
            log(LogEntry::Level::error,
                "a resource cannot be stopped, so this node stops all else and lets itself be fenced");
        lrm_mode_ =
            membership_.decide({now_aimed, deployment().fence_timeout, view_->revision, has_fence_request_,
                                name_.is_taken(), load_, &talk_.wanted_vouchers(), deployment().fence_after},
                               now_, effects_);
        lrm_.set_mode(lrm_mode_);
        lrm_.withhold_start(copies_.unannounced(*view_));
        run_lrm();
        is_stranded_ = cannot_leave(); // only now: between two stops, none is under way either
        if (aim() != now_aimed) {      // the LRM's turn has changed it
            work();
            return;
        }
        copies_.act(*view_, lrm_, now_, head_, effects_);
        membership_.act(lrm_.is_clear(), now_, effects_);
        // An ignored service is outside the session. If it ceases to be ignored on a node that has let go,
        // the master must go on believing the last report, and wait for this node.
        if (!lrm_.is_clear() && membership_.has_let_go()) {
            reporter_.hold_back();
        } else if (membership_.is_owner()) {
            head_.epoch = membership_.session()->epoch;
            head_.mode = mode();
            head_.fault = view_->configuration_fault;
            reporter_.act(head_, lrm_, membership_.timing(), now_, effects_);
        }
    }

    /// Even a daemon that has never seen the store can stop what an earlier one left running.
    void work_without_store() {
        if (departure_.stops_services && !settings_.applied_configurations.empty()) {
            lrm_.set_mode(lrm_mode_ = LrmMode::stop_all);
            run_lrm();
        }
    }

    /// It cannot stop all that it must, and only another master would run its fence agent.
    [[nodiscard]] bool awaits_fence_agent() const {
        return has_fence_request_ && has_fence_agent_ && has_peers_ && !lrm_.is_clear() &&
               lrm_.has_done_all_it_can();
    }

    [[nodiscard]] bool is_willing_to_lead() const {
        return is_listed_ && !awaits_fence_agent() && view_->configuration_fault.empty() && !is_failing_ &&
               !name_.is_taken() && (settings_.is_alone || !has_let_go());
    }

    /// Whether a leaving daemon has done what it can for its services and its session.
    [[nodiscard]] bool has_let_go() const {
        if (!exit_kind_ || membership_.is_armed())
            return false;
        const bool is_cut_off =
            settings_.is_alone ? store_fails_ || !membership_.is_owner() : !membership_.is_in_touch(now_);
        if (lrm_mode_ != LrmMode::stop_all)
            return lrm_.is_idle() && (!configuration_ || is_parking_) &&
                   (is_cut_off || membership_.is_surely(Session::State::parked));
        if (!lrm_.is_clear())
            return lrm_.has_done_all_it_can();
        return !waits_for_master() &&
               (membership_.is_surely(Session::State::closed) || store_fails_ || !membership_.is_owner());
    }

    void exit_if_done() {
        const bool must_resign = master_.holds_office() && !settings_.is_alone;
        const bool has_last_words =
            master_.is_busy() || must_resign || (membership_.is_owner() && !reporter_.has_done_all_it_can());
        if (!has_let_go() || (has_last_words && !store_fails_))
            return;
        const bool is_clean = lrm_mode_ != LrmMode::stop_all || lrm_.is_clear();
        if (!is_clean)
            log(LogEntry::Level::error, "this daemon leaves resources behind that it could not stop");
        effects_.emplace_back(Exit{is_clean});
        has_exited_ = true;
    }

    EngineSettings settings_;
    FailureDetector detector_;
    Membership membership_;
    NameWatch name_;
    PeerTalk talk_;
    Master master_;
    Reporter reporter_;
    CopyWatch copies_;
    Lrm lrm_;

    Instant now_{0};
    std::vector<Effect> effects_;
    std::shared_ptr<const View> view_;
    std::shared_ptr<const Configuration> configuration_;
    std::shared_ptr<const ManagerStatus> manager_status_;
    std::optional<Revision> session_revision_;
    std::uint64_t detector_version_ = 0;
    Report head_{.file_level = newest_file_level};
    Load load_;
    LrmMode lrm_mode_ = LrmMode::observe;
    std::optional<ExitRequested::Kind> exit_kind_;
    Departure departure_;
    Instant patience_ends_ = never;
    Instant escalated_at_ = never;

    bool has_new_view_ = false;
    bool is_listed_ = false;
    bool has_fence_agent_ = false;
    bool has_peers_ = false;
    bool has_fence_request_ = false;
    bool is_busy_ = false;
    bool is_parking_ = false;
    bool is_failing_ = false;
    bool is_stranded_ = false;
    bool store_fails_ = false;
    bool has_exited_ = false;
};

Engine::Engine(EngineSettings settings) : parts_(std::make_unique<Parts>(std::move(settings))) {}
Engine::~Engine() = default;

std::vector<Effect> Engine::step(std::span<const Event> events, Instant now) {
    return parts_->step(events, now);
}

Instant Engine::next_wake() const {
    return parts_->next_wake();
}

bool Engine::is_master() const {
    return parts_->is_master();
}

bool Engine::is_member() const {
    return parts_->is_member();
}

PeerStatus Engine::peer_status() const {
    return parts_->peer_status();
}

Report Engine::report() const {
    return parts_->report();
}

} // namespace ocfkit::ha
