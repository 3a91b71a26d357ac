#include <ocfkit/ha/client_events.hpp>

#include "record_text.hpp"

#include <ocfkit/base/system.hpp>

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

constexpr std::ptrdiff_t most_client_events = 300;
constexpr std::size_t longest_detail = 500;
constexpr const char* clients_part = "by/clients"; ///< no node's name has a slash

std::string this_host() {
    utsname host{};
    ::uname(&host);
    return host.nodename;
}

std::string this_user() {
    if (const auto caller = environment_variable("SUDO_USER"); caller && ::geteuid() == 0)
        return *caller;
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    ::getpwuid_r(::geteuid(), &entry, texts.data(), texts.size(), &found);
    return found != nullptr ? found->pw_name : std::to_string(::geteuid());
}

} // namespace

std::int64_t wall_time() {
    return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string user_at_host() {
    return this_user() + "@" + this_host();
}

HistoryEvent client_event(std::string_view text, std::string_view detail) {
    return {wall_time(),
            this_host(),
            {.text = fmt::format("{} by {}{}{}", text, user_at_host(), detail.empty() ? "" : ": ",
                                 detail.substr(0, longest_detail))}};
}

Store::Change record_events(const Store::Snapshot& snapshot, std::span<const HistoryEvent> events) {
    const auto key = std::string(history_prefix) + clients_part;
    std::vector<HistoryEvent> all;
    try {
        if (const auto found = snapshot.entries.find(key); found != snapshot.entries.end())
            all = format::record_from_text<format::History>(key, *found->second.value).events;
    } catch (const StoreError&) {
        all.clear(); // a damaged history begins anew
    }
    all.insert(all.end(), events.begin(), events.end());
    all.erase(all.begin(), all.end() - std::min(most_client_events, std::ssize(all)));
    auto change = encode_history(clients_part, all);
    change.preconditions[key] = revision_in(snapshot, key);
    return change;
}

} // namespace ocfkit::ha
