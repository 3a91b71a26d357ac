#pragma once

#include <ocfkit/executor.hpp>
#include <ocfkit/profiles/agent.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <mutex>
#include <stdexcept>
#include <stop_token>

namespace ocfkit::runtime {

using schema::OcfCode;

/// Why an action ends before its agent is started.
class Refusal : public std::runtime_error {
public:
    Refusal(Status why, const std::string& message, OcfCode ocf_code = OcfCode::err_generic,
            int by_signal = 0)
        : std::runtime_error(message), status(why), code(ocf_code), signal(by_signal) {}

    Status status;
    OcfCode code;
    int signal;

    [[nodiscard]] Result result() const {
        return {.status = status, .code = to_int(code), .signal = signal, .message = what()};
    }
};

struct InstalledAgent {
    schema::AgentName name;
    std::string path;
    std::string stamp; ///< changes when the file does
};

/// This host's agents, and what is known of them. Safe to use from any thread.
class Host {
public:
    /// Throws InputError if a site overlay is faulty.
    explicit Host(Settings settings);

    /// With the defaults filled in.
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] std::vector<std::string> installed_agents() const;
    [[nodiscard]] std::optional<InstalledAgent> find(const schema::AgentName& name) const;
    /// Like `find`, but throws a Refusal that suggests another name.
    [[nodiscard]] InstalledAgent require(std::string_view name) const;

    /// Runs the agent's `meta-data`, unless its answer is cached. Throws a Refusal if that does not end by
    /// itself, and InputError for a faulty profile.
    std::shared_ptr<const profiles::Agent> learn(const InstalledAgent& agent, Milliseconds limit,
                                                 const std::stop_token& stop = {});
    /// The best that is known, whether or not the agent is installed and answers.
    std::shared_ptr<const profiles::Agent> learn_any(const std::string& name);

private:
    struct Entry {
        std::timed_mutex mutex;
        std::string stamp;
        std::shared_ptr<const profiles::Agent> agent;
    };

    Settings settings_;
    profiles::Knowledge knowledge_;
    std::mutex mutex_;
    TextMap<Entry> entries_;
};

inline constexpr Milliseconds default_timeout{20'000};

} // namespace ocfkit::runtime
