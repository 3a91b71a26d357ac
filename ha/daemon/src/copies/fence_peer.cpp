#include <ocfkit/ha/fence_peer.hpp>

#include "copies/contact.hpp"
#include "host/clock.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/copies.hpp>
#include <ocfkit/ha/peer_inquiry.hpp>
#include <ocfkit/ha/stored_format.hpp>
#include <ocfkit/ha/timing.hpp>

#include <fmt/core.h>
#include <syslog.h>
#include <thread>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds pause_before_asking_again{50};
constexpr Milliseconds time_for_own_daemon{200};

bool runs_on_promises(const StoreSettings& settings) {
    auto directory = read_peer_directory(settings);
    if (!directory)
        return false;
    std::erase_if(directory->addresses, [&](const auto& entry) { return entry.first != directory->node; });
    const auto standings = ask_for_standings(*directory, time_for_own_daemon);
    return !standings.empty() && standings.begin()->second.runs_on_promises;
}

/// A commit without an answer grants nothing. It is made again on a new read: if the first has landed, that
/// changes nothing, and if it has not, it no longer can.
FencePeerResult ask_store(const StoreSettings& settings, const Contact& contact, const std::string& name) {
    const auto store = open_store(settings, false);
    const auto request_time = Timing{contact.fence_timeout}.request();
    // By then this node has given up its services, or has been fenced. But promises put that off, and after a
    // refusal DRBD would stay frozen beneath a service that runs on.
    auto deadline = boot_time() + contact.fence_timeout;
    std::string obstacle;
    Store::Snapshot snapshot;
    do {
        try {
            snapshot = store->read(snapshot, request_time);
            auto answer = ask_to_write_alone(ViewDecoder().decode(snapshot), name, contact.node);
            if (!answer.transaction)
                return {false, "refused: " + answer.text};
            const auto receipt = store->commit(encode(*answer.transaction), request_time);
            if (receipt.outcome == CommitOutcome::committed)
                return {true, std::move(answer.text)};
            obstacle =
                receipt.outcome == CommitOutcome::refused ? "the record keeps changing" : receipt.error;
        } catch (const StoreError& error) {
            obstacle = error.what();
        }
        const bool is_prolonged = runs_on_promises(settings);
        if (is_prolonged)
            deadline = boot_time() + contact.fence_timeout;
        std::this_thread::sleep_for(is_prolonged ? request_time / 2 : pause_before_asking_again);
    } while (boot_time() < deadline);
    return {false, fmt::format("refused: nothing is known to be stored after {}: {}",
                               format_duration(contact.fence_timeout), obstacle)};
}

FencePeerResult answer_drbd(const std::string& state_dir) {
    const auto resource = environment_variable("DRBD_RESOURCE").value_or("");
    if (resource.empty())
        return {false, "DRBD_RESOURCE is not set; this command is for DRBD's `handlers` section"};
    try {
        const auto folder = state_dir.empty() ? default_state_dir() : state_dir;
        const auto contact = read_contact(folder);
        return ask_store({folder, contact.etcd}, contact, "drbd:" + resource);
    } catch (const std::runtime_error& error) {
        return {false, fmt::format("refused: {}", error.what())};
    }
}

} // namespace

FencePeerResult fence_peer(const std::string& state_dir) {
    auto result = answer_drbd(state_dir);
    ::openlog("ocf-ha", LOG_PID, LOG_DAEMON);
    ::syslog(result.is_granted ? LOG_WARNING : LOG_ERR, "fence-peer: %s", printable(result.text).c_str());
    return result;
}

} // namespace ocfkit::ha
