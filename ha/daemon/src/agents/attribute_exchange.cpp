#include "agents/attribute_exchange.hpp"

#include <ocfkit/base/source.hpp>

#include <array>
#include <fmt/core.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds pause_after_failed_round{200};
constexpr int most_refused_commits = 50;

std::optional<AttributeChange> change_in(const Fields& words) {
    using enum AttributeChange::Scope;
    if (words.size() < 3)
        return std::nullopt;
    return AttributeChange{words[0] == "reboot"    ? reboot
                           : words[0] == "forever" ? forever
                                                   : cluster,
                           words[1], words[2], words.size() > 3 ? std::optional(words[3]) : std::nullopt};
}

} // namespace

AttributeExchange::AttributeExchange(NodeFolder folder, std::string node, Inbox& inbox, Log& log)
    : folder_(std::move(folder)), node_(std::move(node)), key_(std::string(attributes_prefix) + node_),
      inbox_(inbox), log_(log), own_(folder_), painter_(folder_, node_, log), unanswered_(node_, log),
      unreadable_(log), unwritable_(log) {
    collect();
    start_thread("attributes", [this] { watch(); });
}

void AttributeExchange::join(Store& store, const Store::Snapshot& snapshot, UnansweredCalls::Show show) {
    store_ = &store;
    unanswered_.show_with(std::move(show));
    observe(snapshot);
    try {
        // Fencing need not have rebooted the node.
        if (const auto decided = decoder_.decode(snapshot).manager_status.value;
            decided && decided->fenced.contains(node_))
            folder_.edit(Lifetime::reboot, [](std::optional<Attributes>& file) { file.reset(); });
        own_.observe(stored_attributes(snapshot, node_), revision_in(snapshot, key_));
    } catch (const std::runtime_error& error) {
        log_.warning(fmt::format("the node begins with the attributes in its own files: {}", error.what()));
    }
    collect();
    start_thread("exchange", [this] { do_rounds(); });
    try {
        start_thread("tools", [this, listener = std::make_shared<Descriptor>(listen_for_tools(folder_))] {
            serve(*listener);
        });
    } catch (const InputError& error) {
        log_.error(fmt::format("agents cannot change other nodes' attributes: {}", error.what()));
    }
}

void AttributeExchange::collect() {
    const std::lock_guard lock(collecting_);
    try {
        if (auto attributes = own_.present(); attributes != collected_) {
            collected_ = attributes;
            inbox_.post(AttributesSet{std::move(attributes)});
            const std::lock_guard state(mutex_);
            ask_for_round();
        }
        unreadable_.end("the node's attributes can be read again");
    } catch (const InputError& error) {
        unreadable_.begin(
            fmt::format("the node's attributes stay as they were: {}. If the file is damaged, remove "
                        "it",
                        error.what()));
    }
}

// An agent may leave a process behind that sets attributes at any time.
void AttributeExchange::watch() {
    const Descriptor changes(::inotify_init1(IN_CLOEXEC));
    bool is_watching = static_cast<bool>(changes);
    for (const auto& path : {folder_.path(), folder_.state_link()})
        is_watching =
            is_watching && ::inotify_add_watch(changes.get(), path.c_str(), IN_MOVED_TO | IN_DELETE) >= 0;
    for (std::array<char, 4096> events{};;) {
        collect();
        if (!is_watching || ::read(changes.get(), events.data(), events.size()) <= 0)
            std::this_thread::sleep_for(std::chrono::seconds(1));
    }
}

void AttributeExchange::observe(const Store::Snapshot& snapshot) {
    auto copy = std::make_shared<const Store::Snapshot>(snapshot);
    const std::lock_guard lock(mutex_);
    if (known_.snapshot && known_.snapshot->revision >= snapshot.revision)
        return;
    if (!known_.snapshot || revision_in(*known_.snapshot, key_) != revision_in(snapshot, key_))
        ask_for_round();
    known_.snapshot.swap(copy);
}

// The round leaves a picture that is good enough for the agents of a daemon that is killed.
void AttributeExchange::publish(const std::shared_ptr<const View>& view, bool is_member) {
    unanswered_.follow(*view);
    std::set<std::string> members;
    for (const auto& [node, session] : view->sessions)
        if (counts_as_member(*view, node))
            members.insert(node);
    const std::lock_guard lock(mutex_);
    if (members == members_ && is_member == known_.is_member &&
        view->configuration.value == known_.configuration)
        return;
    members_ = std::move(members);
    known_.is_member = is_member;
    known_.configuration = view->configuration.value;
    ask_for_round();
}

// Under the lock, as is the next.
void AttributeExchange::ask_for_round() {
    ++asked_;
    if (!busy_since_)
        busy_since_ = Clock::now();
    changed_.notify_all();
}

Timing AttributeExchange::timing() const {
    return known_.configuration ? Timing{known_.configuration->deployment.get()->fence_timeout} : Timing();
}

void AttributeExchange::serve(const Descriptor& listener) {
    for (;;) {
        const auto connection =
            std::make_shared<Descriptor>(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        const auto converse = [this, connection] {
            serve_tool(connection->get(), [this](const ToolRequest& request) { return answer(request); });
        };
        try {
            if (*connection)
                start_thread("tool", converse);
            else
                std::this_thread::sleep_for(pause_after_failed_round); // out of descriptors
        } catch (const std::system_error&) {
            converse(); // out of threads
        }
    }
}

std::string AttributeExchange::answer(const ToolRequest& request) {
    if (request.kind == ToolRequest::Kind::unanswered) {
        unanswered_.note(request.words);
        return "";
    }
    const auto change = change_in(request.words);
    auto fault = await_round(request.patience, change);
    if (!fault.empty() && change && is_so_already(*change))
        fault.clear();
    paint(request.kind == ToolRequest::Kind::sync_resources);
    return fault;
}

// Some monitors set the same value every time, and must not fail for a store that is away. A real change does
// fail: its agent may go on to rely on it, as pgsql does when it marks a standby as behind.
bool AttributeExchange::is_so_already(const AttributeChange& change) {
    const auto snapshot = latest();
    bool is_so = false;
    try {
        is_so = encode(*snapshot, ViewDecoder().decode(*snapshot), change).writes.empty();
    } catch (const StoreError&) {
        is_so = false;
    }
    const std::lock_guard lock(mutex_);
    if (!is_so)
        in_doubt_.emplace(change.node, change.name);
    return known_.is_member && !in_doubt_.contains({change.node, change.name});
}

// The wait counts from when the store was first missed, so all calls of an action together wait only once. A
// node that has lost its session has little time left to stop its services.
std::string AttributeExchange::await_round(Milliseconds patience,
                                           const std::optional<AttributeChange>& change) {
    std::unique_lock lock(mutex_);
    ask_for_round();
    const auto ticket = asked_;
    if (change)
        changes_[ticket] = *change;
    while (served_ < ticket) {
        const auto deadline =
            *busy_since_ + std::min(patience, timing().fence_timeout / (known_.is_member ? 2 : 20));
        if (Clock::now() >= deadline)
            break;
        changed_.wait_until(lock, deadline);
    }
    changes_.erase(ticket);
    if (served_ >= ticket)
        return "";
    auto fault = fault_.empty() ? "the store has not answered in time" : fault_;
    if (!std::exchange(has_warned_, true))
        log_.warning("agents get old answers, and this node's attributes reach the others late: " + fault);
    return fault;
}

void AttributeExchange::paint(bool with_resources) {
    painter_.paint(
        [this] {
            const std::lock_guard lock(mutex_);
            return known_;
        },
        with_resources);
}

void AttributeExchange::do_rounds() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [this] { return served_ < asked_; });
        const auto ticket = asked_;
        const auto changes = changes_;
        request_time_ = 2 * timing().request();
        lock.unlock();
        std::string fault;
        try {
            read_store();
            exchange_own();
            for (const auto& [number, change] : changes)
                deliver(change);
        } catch (const StoreError& error) {
            fault = error.what();
        }
        collect();
        paint(false);
        if (!fault.empty())
            std::this_thread::sleep_for(pause_after_failed_round);
        lock.lock();
        fault_ = std::move(fault);
        if (!fault_.empty())
            continue;
        served_ = ticket;
        changes_.erase(changes_.begin(), changes_.upper_bound(ticket));
        busy_since_ = served_ < asked_ ? std::optional(Clock::now()) : std::nullopt;
        has_warned_ = false;
        in_doubt_.clear();
        changed_.notify_all();
    }
}

std::shared_ptr<const Store::Snapshot> AttributeExchange::latest() {
    const std::lock_guard lock(mutex_);
    return known_.snapshot;
}

void AttributeExchange::read_store() {
    auto snapshot = std::make_shared<const Store::Snapshot>(store_->read(*latest(), request_time_));
    const std::lock_guard lock(mutex_);
    if (snapshot->revision > known_.snapshot->revision)
        known_.snapshot.swap(snapshot);
}

bool AttributeExchange::commit(const Store::Change& change) {
    const auto receipt = store_->commit(change, request_time_);
    if (receipt.outcome == CommitOutcome::unknown)
        throw StoreError(problem_of(receipt));
    read_store();
    return receipt.outcome == CommitOutcome::committed;
}

void AttributeExchange::exchange_own() {
    try {
        for (int attempt = 0;; ++attempt) {
            if (attempt == most_refused_commits)
                throw StoreError("the store refuses this node's attributes");
            const auto snapshot = latest();
            const auto revision = revision_in(*snapshot, key_);
            own_.observe(stored_attributes(*snapshot, node_), revision);
            const auto wanted = own_.propose();
            if (!wanted || commit(encode_attributes(*snapshot, node_, *wanted))) {
                own_.settle(wanted ? revision_in(*latest(), key_) : revision);
                break;
            }
        }
        unwritable_.end("the node's files have its attributes again");
    } catch (const InputError& error) {
        unwritable_.begin(fmt::format("the node's attributes may differ between its files and the store: {}",
                                      error.what()));
    }
}

void AttributeExchange::deliver(const AttributeChange& change) {
    for (int attempt = 0; attempt < most_refused_commits; ++attempt) {
        const auto snapshot = latest();
        const auto transaction = encode(*snapshot, decoder_.decode(*snapshot), change);
        if (transaction.writes.empty() || commit(transaction))
            return;
    }
    throw StoreError("the store refuses the change");
}

} // namespace ocfkit::ha
