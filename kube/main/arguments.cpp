// The flags of the Piraeus HA controller, kubectl's for the connection, and a few of our own.
#include "arguments.hpp"

#include "common/options.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/kube/go_duration.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <span>

namespace ocfkit::kube {
namespace {

using cli::Option;
using cli::UsageError;

constexpr std::string_view usage = R"(usage: ocf-kube [OPTION...]
       ocf-kube check [--json] [--namespace NAME] [OPTION...]

Fails pods over when their node loses DRBD's quorum. It runs on each node, in place of the Piraeus HA
controller. `check` lists the workloads that would not fail over, and why.
)";
constexpr std::string_view epilogue = R"(A DURATION is written as in Go: 500ms, 5s, 1m30s.
Exit status: 0 for success, 1 if `check` finds a workload that is not protected, 2 for any failure.
)";
constexpr std::string_view boolean = "[=BOOL]";

Option text(const char* name, std::string_view value_name, std::string_view help, std::string& target) {
    return {name, value_name, help, [&target](const std::string& value) { target = value; }};
}

Option flag(const char* name, std::string_view help, bool& target, bool when_given = true) {
    return {name, boolean, help, [=, &target](const std::string& value) {
                if (value.empty() || !is_one_of(lower(value), "1 t true 0 f false"))
                    throw UsageError(fmt::format("--{} takes true or false", name));
                target = is_one_of(lower(value), "1 t true") == when_given;
            }};
}

Option duration(const char* name, std::string_view help, Milliseconds& target, Milliseconds least = {}) {
    return {name, "DURATION", help, [=, &target](const std::string& value) {
                const auto parsed = parse_go_duration(value);
                if (!parsed || *parsed < least)
                    throw UsageError(
                        fmt::format("--{} needs a duration from {} to a year, such as 1m30s, and not '{}'",
                                    name, format_duration(least), value));
                target = *parsed;
            }};
}

/// kubectl takes its time-out as a bare number too.
Option or_seconds(Option option) {
    option.apply = [apply = option.apply](const std::string& value) {
        apply(parse_integer(value) ? value + "s" : value);
    };
    return option;
}

Option number(const char* name, std::string_view help, std::int64_t& target) {
    return {name, "N", help, [=, &target](const std::string& value) {
                constexpr std::int64_t most = 1'000'000;
                target = parse_integer(value).value_or(-1);
                if (target < 0 || target > most)
                    throw UsageError(fmt::format("--{} needs a whole number from 0 to {}, and not '{}'", name,
                                                 most, value));
            }};
}

Option header(const char* name, std::string_view help, const char* prefix, Access& access) {
    return {name, "NAME", help,
            [=, &access](const std::string& value) { access.impersonation.push_back(prefix + value); }};
}

Option ignored(const char* name, std::string_view value_name) {
    return {name, value_name, "accepted, and without effect", [](const std::string&) {}};
}

std::vector<Option> options_for(Arguments& arguments, std::string& satellites) {
    constexpr Milliseconds instant{1};
    auto& options = arguments.options;
    auto& settings = options.settings;
    auto& access = arguments.access.overrides;
    return {
        text("node-name", "NAME", "this node (default: $NODE_NAME)", settings.node),
        duration("fail-over-timeout", "how long a loss of quorum must last (5s)", settings.fail_over_timeout),
        number("grace-period-seconds", "the grace of an eviction (10)", settings.grace_seconds),
        flag("fast-fail-over", "do not wait for the grace if the lease was not renewed since the loss",
             settings.is_fast),
        flag("fail-over-unsafe-pods", "also move pods with storage that no quorum guards",
             settings.moves_unsafe_pods),
        flag("disable-node-taints", "set no taint on any node", settings.taints_nodes, false),
        flag("observe", "print what would be done, and change nothing", settings.only_observes),
        duration("drbd-status-interval", "the longest time between reads of DRBD (5s)",
                 settings.status_interval, instant),
        duration("reconcile-interval", "the longest time between passes (10s)", settings.reconcile_interval,
                 instant),
        duration("operations-timeout", "the longest time for a request or a demotion (30s)",
                 options.operations_timeout),
        text("health-bind-address", "[HOST]:PORT", "for /healthz and /metrics; empty for none (:8000)",
             options.health_address),
        text("satellite-pod-label", "SELECTOR", "selects the pods whose names DRBD's peers may have",
             satellites),
        number("v", "from 2 on, also log each write that is refused", options.verbosity),
        flag("json", "for check: print JSON", arguments.wants_json),
        text("namespace", "NAME", "for check: look only at this namespace", arguments.space),
        text("kubeconfig", "FILE", "default: $KUBECONFIG, ~/.kube/config, the service account",
             arguments.access.kubeconfig),
        text("context", "NAME", "the kubeconfig's context", arguments.access.context),
        text("cluster", "NAME", "the kubeconfig's cluster", arguments.access.cluster),
        text("user", "NAME", "the kubeconfig's user", arguments.access.user),
        text("server", "URL", "the API server", access.server),
        text("token", "TOKEN", "a bearer token", access.token),
        text("certificate-authority", "FILE", "the authority of the server's certificate",
             access.tls.authority.file),
        text("client-certificate", "FILE", "our certificate", access.tls.certificate.file),
        text("client-key", "FILE", "its key", access.tls.key.file),
        text("tls-server-name", "NAME", "the name in the server's certificate", access.server_name),
        flag("insecure-skip-tls-verify", "do not check the server's certificate", access.tls.trusts_anyone),
        or_seconds(duration("request-timeout", "a shorter limit for each request but a watch",
                            options.request_timeout)),
        header("as", "the user to impersonate", "Impersonate-User: ", access),
        header("as-group", "a group to impersonate", "Impersonate-Group: ", access),
        header("as-uid", "the UID to impersonate", "Impersonate-Uid: ", access),
        ignored("resync-interval", "DURATION"),
        ignored("log-flush-frequency", "DURATION"),
        ignored("vmodule", "LIST"),
        ignored("cache-dir", "FOLDER"),
        ignored("disable-compression", boolean),
    };
}

/// Go's flags have spellings that our parser lacks: -v=2, -v2, and a flag that may have a value.
std::string respelt(std::string word, const std::vector<Option>& options) {
    for (const auto& [letter, name] : {std::pair("-v", "--v"), {"-n", "--namespace"}, {"-s", "--server"}})
        if (word.starts_with(letter))
            word.replace(0, 2, name + std::string(word.size() == 2 || word[2] == '=' ? "" : "="));
    const bool is_bare_flag = std::ranges::any_of(
        options, [&](const Option& each) { return each.value_name == boolean && "--" + each.name == word; });
    return is_bare_flag ? word + "=true" : word;
}

void settle(Arguments& arguments, const std::vector<std::string>& operands, const std::string& satellites) {
    auto& options = arguments.options;
    arguments.is_check = !operands.empty() && operands[0] == "check";
    if (operands.size() > (arguments.is_check ? 1U : 0U))
        throw UsageError(
            "the only command is check, and it takes no operand. A flag's value follows it after '='");
    if (!arguments.is_check && arguments.wants_json)
        throw UsageError("--json is for ocf-kube check");
    if (!arguments.is_check && options.settings.node.empty())
        throw UsageError("the node's name is needed: set NODE_NAME, or give --node-name");
    if (options.operations_timeout.count() == 0) // as the Piraeus HA controller takes it
        options.operations_timeout = std::chrono::seconds(
            options.settings.grace_seconds > 0 ? 2 * options.settings.grace_seconds : 60);
    try {
        options.satellites = Selector::from_text(satellites);
    } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("--satellite-pod-label: {}", error.what()));
    }
}

} // namespace

std::optional<Arguments> parse_arguments(std::span<char*> words) {
    Arguments arguments;
    arguments.options.settings.node = environment_variable("NODE_NAME").value_or("");
    std::string satellites = "app.kubernetes.io/component=linstor-satellite";
    const auto options = options_for(arguments, satellites);
    std::vector<std::string> spellings;
    std::vector<char*> pointers;
    spellings.reserve(words.size());
    for (const char* word : words)
        pointers.push_back(spellings.emplace_back(respelt(word, options)).data());
    const auto operands = cli::parse_command_line(pointers, options, usage, epilogue);
    if (!operands)
        return std::nullopt;
    settle(arguments, *operands, satellites);
    return arguments;
}

} // namespace ocfkit::kube
