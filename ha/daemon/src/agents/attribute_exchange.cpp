#include "agents/attribute_exchange.hpp"

#include <ocfkit/base/source.hpp>

#include <array>
#include <fmt/core.h>
#include <sys/inotify.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

bool counts_as_member(const View& view, std::string_view node) {
    const auto& session = entry_of(view.sessions, node).value;
    return session && (session->state == Session::State::open || session->state == Session::State::parked);
}

Peers peers_in(const View& view) {
    Peers peers;
    if (!view.configuration.value)
        return peers;
    for (const auto& node : view.configuration.value->deployment.get()->nodes) {
        auto& peer = peers[node.name];
        peer.is_member = counts_as_member(view, node.name);
        if (const auto& report = entry_of(view.reports, node.name).value; report && peer.is_member)
            peer.attributes = report->attributes;
    }
    return peers;
}

} // namespace

AttributeExchange::AttributeExchange(NodeFolder folder, std::string node, Inbox& inbox, Log& log)
    : folder_(std::move(folder)), node_(std::move(node)), inbox_(inbox), unreadable_(log), unwritable_(log) {
    collect();
    start_thread("attributes", [this] { watch(); });
}

void AttributeExchange::collect() {
    const std::lock_guard lock(collecting_);
    try {
        if (auto attributes = folder_.attributes(); attributes != collected_) {
            collected_ = attributes;
            inbox_.post(AttributesSet{std::move(attributes)});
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

void AttributeExchange::publish(std::shared_ptr<const View> view, bool is_member) {
    publisher_.post([this, shown = std::move(view), is_member, number = ++latest_view_] {
        if (number == latest_view_)
            write_peers(*shown, is_member);
    });
}

void AttributeExchange::write_peers(const View& view, bool is_member) {
    auto peers = peers_in(view);
    peers[node_] = {is_member, {}};
    if (peers == published_)
        return;
    try {
        folder_.set_peers(peers);
        published_ = std::move(peers);
        unwritable_.end("agents see the other nodes again");
    } catch (const InputError& error) {
        unwritable_.begin(fmt::format("agents get old answers about the other nodes: {}", error.what()));
    }
}

} // namespace ocfkit::ha
