#include "host/checks.hpp"

#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/client_events.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

constexpr std::uintmax_t least_space = 256U << 20U;
constexpr Milliseconds slow_sync{50};
constexpr Milliseconds useless_sync{1000}; ///< etcd's election time-out

/// The median of a few. Each write syncs a file and its folder.
Milliseconds sync_time() {
    std::array<Milliseconds, 5> times{};
    for (auto& time : times) {
        const auto began = std::chrono::steady_clock::now();
        replace_file(in_folder("probe"), "probe", {.mode = 0600});
        time = std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now() - began) / 2;
    }
    remove_path(in_folder("probe"));
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void check_disk(const Say& say) {
    if (const auto space = std::filesystem::space(in_folder("")).available; space < least_space)
        throw Refused(fmt::format("{} has {} MiB free, and etcd needs {}", in_folder(""), space >> 20U,
                                  least_space >> 20U));
    const auto time = sync_time();
    const auto fact = fmt::format("a sync in {} takes {}", in_folder(""), format_duration(time));
    if (time > useless_sync)
        throw Refused(fact + ", which is too slow for etcd", "put that folder on a faster disk");
    if (time > slow_sync)
        say(fmt::format("warning: {}. etcd wants less than 10ms, and may stall under load", fact));
}

/// Opening a watchdog would arm it.
void check_watchdog(const std::string& path) {
    std::error_code ignored;
    if (!path.starts_with('/') || path.find_first_of(" \t\r\n\"'\\$") != npos ||
        !(std::filesystem::is_character_file(path, ignored) || std::filesystem::is_socket(path, ignored)))
        throw Refused(
            fmt::format("there is no watchdog at {}", path),
            "load its driver or else softdog, now and at each boot; or name it with --watchdog PATH. "
            "With '--watchdog none', only a fence agent or 'ocf-ha confirm-down' frees this node's "
            "services");
    const auto name = std::filesystem::path(real_path(path)).filename().string();
    if (path.starts_with("/dev/") &&
        first_bytes(fmt::format("/sys/class/watchdog/{}/state", name == "watchdog" ? "watchdog0" : name),
                    6) == "active")
        throw Refused(fmt::format("another program holds the watchdog {}", path),
                      "end it. For systemd, set RuntimeWatchdogSec=off in /etc/systemd/system.conf");
}

/// The flag of the daemon's unit would win.
std::string agreed(std::string_view option, const std::string& chosen, const std::string& of_unit) {
    if (!chosen.empty() && !of_unit.empty() && chosen != of_unit)
        throw Refused(fmt::format("/etc/default/ocf-ha gives the daemon --{} {}", option, of_unit),
                      "remove that flag, or leave it out here");
    return chosen.empty() ? of_unit : chosen;
}

} // namespace

std::string release_of_etcd(std::string_view version) {
    return std::string(version.substr(0, version.find('.', version.find('.') + 1)));
}

std::string installed_etcd() {
    const auto said = run_or_refuse({"etcd", "--version"}, "install the package etcd-server");
    const auto words = split(said);
    const auto parts = split(words.size() > 2 ? words[2] : "", ".");
    if (parts.size() < 2 || parts[0] != "3" || parse_integer(parts[1]).value_or(0) < 4)
        throw Refused("the installed etcd is not of release 3.4 or a later one");
    return release_of_etcd(words[2]);
}

void check_host(const std::string& address, const Say& say) {
    const std::string remedy = "install ocfkit's package on a host that systemd runs";
    run_or_refuse({"systemctl", "daemon-reload"}, remedy);
    run_or_refuse({"systemctl", "cat", daemon_unit, etcd_unit, keeper_unit}, remedy);
    installed_etcd();
    for (const auto port : {Port::etcd_clients, Port::etcd_peers, Port::keeper, Port::daemons})
        check_port(address, port);
    check_disk(say);
    if (is_active("etcd.service"))
        say("Debian's own etcd runs here too. The cluster does not use it, so unless something else does, "
            "run "
            "'systemctl disable --now etcd'.");
}

std::string choose_name(const OwnDaemon& daemon, const Choices& choices,
                        const std::vector<std::string>& listed) {
    auto name = agreed("node", choices.node, daemon.node);
    if (name.empty()) {
        const auto user = user_at_host();
        name = user.substr(user.rfind('@') + 1);
        if (std::ranges::count(listed, name) == 0)
            name = name.substr(0, name.find('.'));
    }
    if (!is_name(name))
        throw Refused(fmt::format("'{}' cannot be a member's name", name),
                      "give --node NAME, with up to 100 letters, digits, dots, dashes or underscores");
    return name;
}

std::string choose_watchdog(const OwnDaemon& daemon, const Choices& choices) {
    const auto chosen = agreed("watchdog", choices.watchdog, daemon.watchdog);
    if (choices.is_witness || chosen == "none")
        return "";
    auto path = chosen.empty() ? "/dev/watchdog" : chosen;
    check_watchdog(path);
    return path;
}

void check_repetition(Self& self, const OwnDaemon& daemon, const Choices& choices) {
    const auto& member = self.member;
    if ((!choices.node.empty() && choices.node != member.name) || choices.is_witness != member.is_witness ||
        (!choices.address.empty() && resolve(choices.address) != member.address))
        throw Refused(fmt::format("this host is the {} {} at {} already",
                                  member.is_witness ? "witness" : "node", member.name, member.address),
                      "run 'ocf-ha leave' first");
    if (!choices.watchdog.empty() && choices.watchdog != self.watchdog) {
        self.watchdog = choose_watchdog(daemon, choices);
        self.enter(self.stage);
    }
}

void check_nothing_pending(const Self& self) {
    if (self.stage == Self::Stage::recovering)
        throw Refused("a recovery was interrupted", "repeat 'ocf-ha recover --alone'");
    if (self.stage == Self::Stage::leaving || self.stage == Self::Stage::left)
        throw Refused("this host has begun to leave its cluster", "repeat 'ocf-ha leave'");
}

} // namespace ocfkit::ha::members
