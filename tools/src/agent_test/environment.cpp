#include "agent_test/checks.hpp"
#include "agent_test/expectations.hpp"
#include "agent_test/offspring.hpp"

#include <ocfkit/base/files.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fmt/core.h>
#include <span>
#include <unistd.h>
#include <utility>

namespace ocfkit::tools {
namespace {

/// Pacemaker is a service of systemd's, and passes on what it gets from there.
constexpr const char* path_of_services = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// Something that an agent has from us and would not have from Pacemaker.
struct Comfort {
    std::string variable; ///< empty for the working folder
    std::string value;
};

/// Pacemaker sets most of these itself. Without the rest, an agent that the caller has pointed at a stand-in
/// would reach the real cluster or systemd.
bool is_for_agents(std::string_view variable) {
    return std::ranges::any_of(split("OCF_ HA_ PCMK_ CIB_ DBUS_SYSTEM_BUS_ADDRESS"),
                               [&](std::string_view prefix) { return variable.starts_with(prefix); });
}

std::vector<Comfort> comforts() {
    std::vector<Comfort> found{{}};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (const auto equals = text.find('='); equals != npos && equals > 0 && !is_for_agents(text))
            found.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return found;
}

/// Pacemaker's agents work in its folder for core dumps.
std::string other_folder(Subject& subject) {
    return subject.scratch_folder() + "/cores";
}

/// Takes comforts away while it lasts. No action may be in flight when it begins or ends.
class Withholding {
public:
    Withholding(Subject& subject, std::span<const Comfort> withheld)
        : subject_(subject), withheld_(withheld) {
        for (const auto& comfort : withheld)
            if (comfort.variable.empty()) {
                const auto folder = other_folder(subject);
                std::filesystem::create_directory(folder);
                subject.working_folder = folder;
            } else if (comfort.variable == "PATH") {
                ::setenv("PATH", path_of_services, 1);
            } else {
                ::unsetenv(comfort.variable.c_str());
            }
    }
    ~Withholding() {
        subject_.working_folder = "/";
        for (const auto& [variable, value] : withheld_)
            if (!variable.empty())
                ::setenv(variable.c_str(), value.c_str(), 1);
    }
    Withholding(const Withholding&) = delete;
    Withholding& operator=(const Withholding&) = delete;

private:
    Subject& subject_;
    std::span<const Comfort> withheld_;
};

class BareLife : Expectations {
public:
    BareLife(Subject& subject, const schema::Metadata& metadata, TestReport& report)
        : Expectations(subject, report), metadata_(metadata) {}

    void run() {
        const auto all = comforts();
        auto fault = live_without(all);
        if (!fault) {
            const auto litter = names_in(other_folder(subject_));
            report_.judge("environment",
                          litter.empty()
                              ? Fault()
                              : fmt::format("the agent left {} in its working folder", enumerate(litter)),
                          Verdict::warn);
            return;
        }
        if (const auto anyway = live_without({})) {
            skip("environment", "the agent now fails in the caller's environment too: " + *anyway);
            return;
        }
        // The shortest run of comforts that the agent cannot do without ends in one that it needs.
        std::size_t spared = 0;
        std::size_t missed = all.size();
        while (missed - spared > 1) {
            const auto middle = (spared + missed) / 2;
            auto found = live_without(std::span(all).first(middle));
            (found ? missed : spared) = middle;
            if (found)
                fault = std::move(found);
        }
        report_.add("environment", Verdict::fail,
                    fmt::format("{}: {}", need_in_words(all[spared].variable), *fault));
    }

private:
    static std::string need_in_words(const std::string& variable) {
        if (variable.empty())
            return "the agent depends on its working folder. In another, as under Pacemaker";
        return fmt::format("the agent depends on the caller's {}. {}, as under Pacemaker", variable,
                           variable == "PATH" ? "With that of a system service" : "Without it");
    }

    Fault come_up() {
        Fault fault;
        for (const char* action : {"meta-data", "validate-all"})
            if (!fault && metadata_.offers(action))
                fault = expect(action, OcfCode::success);
        if (!fault)
            fault = expect("monitor", OcfCode::not_running);
        return fault ? fault : expect_step("start", OcfCode::success);
    }

    Fault go_down() {
        if (metadata_.offers("promote") && metadata_.offers("demote")) {
            subject_.may_be_promoted = true;
            const auto fault = expect_step("promote", OcfCode::running_promoted);
            const auto later = expect_step("demote", OcfCode::success);
            subject_.may_be_promoted = false;
            if (fault || later)
                return fault ? fault : later;
        }
        return expect_stop();
    }

    /// After an interrupt it stops the instance at once, since the last stop may look for it elsewhere.
    Fault without(std::span<const Comfort> withheld, const std::function<Fault()>& steps) {
        const Withholding withholding(subject_, withheld);
        try {
            return steps();
        } catch (const Abandoned&) {
            subject_.run_to_end(subject_.request("stop"));
            throw;
        }
    }

    Fault live_without(std::span<const Comfort> withheld) {
        const auto known = subject_.shell_errors;
        subject_.may_be_running = true;
        auto fault = without(withheld, [this] { return come_up(); });
        if (!fault)
            fault = prefixed("start succeeds, but for the caller ", expect("monitor", OcfCode::success));
        if (!fault)
            fault = without(withheld, [this] { return go_down(); });
        auto errors = subject_.shell_errors;
        errors.erase(errors.begin(), errors.begin() + std::ssize(known));
        std::erase_if(errors, [&](const ShellError& error) { return !fault && !error.is_mistake; });
        if (!errors.empty())
            fault = (fault ? *fault + "; " : "") + shell_errors_in_words(errors);
        if (fault) {
            without(withheld, [this] { return expect("stop", OcfCode::success); });
            clear();
        }
        kill_offspring();
        subject_.may_be_running = fault && expect("monitor", OcfCode::not_running);
        subject_.shell_errors = known;
        return fault;
    }

    const schema::Metadata& metadata_;
};

} // namespace

void check_environment(Subject& subject, const schema::Metadata& metadata, TestReport& report) {
    BareLife(subject, metadata, report).run();
}

} // namespace ocfkit::tools
