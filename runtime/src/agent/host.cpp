#include <ocfkit/runtime/host.hpp>

#include "agent/environment.hpp"
#include "agent/metadata_cache.hpp"
#include "process/capture.hpp"
#include "process/child.hpp"
#include "run_folder.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/profiles/guarded.hpp>
#include <ocfkit/runtime/guarded.hpp>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace ocfkit::runtime {
namespace {

/// The one program behind every systemd:UNIT, within an OCF root.
constexpr std::string_view unit_agent = "lib/ocfkit/systemd-unit";

Settings with_defaults(Settings settings) {
    if (settings.ocf_root.empty())
        settings.ocf_root = environment_variable("OCF_ROOT").value_or("/usr/lib/ocf");
    // Agents work in the root folder, so a relative path would mean something else to them.
    settings.ocf_root = std::filesystem::absolute(settings.ocf_root);
    settings.run_folder =
        std::filesystem::absolute(settings.run_folder.empty() ? default_run_folder() : settings.run_folder);
    if (rlimit descriptors{}; settings.most_in_flight == 0 && ::getrlimit(RLIMIT_NOFILE, &descriptors) == 0)
        settings.most_in_flight =
            static_cast<unsigned>(std::clamp<rlim_t>(descriptors.rlim_cur / 12, 1, 1000));
    return settings;
}

std::string in_ocf_root(const Settings& settings) {
    return settings.ocf_root + "/resource.d";
}

/// Our own agents: PREFIX/ocf/resource.d, for a program in PREFIX/bin.
std::string beside_the_program() {
    std::error_code ignored;
    const auto program = std::filesystem::read_symlink("/proc/self/exe", ignored);
    return "/" / program.parent_path().parent_path() / "ocf/resource.d";
}

struct Printed {
    std::string text;
    bool succeeded = false;
};

Printed ask_for_metadata(const Settings& settings, const InstalledAgent& agent, Milliseconds limit,
                         const std::stop_token& stop) {
    const Request request{.action = "meta-data"};
    const auto variables =
        agent_variables(settings, agent.name, request, std::string(schema::instance_placeholder), limit);
    Printed printed;
    const auto ending =
        run_child({.command = {agent.path, request.action},
                   .environment = full_environment(variables, {"OCF_TRACE_", "OCF_OUTPUT_FORMAT"}),
                   .timeout = limit,
                   .cancel = stop,
                   .kill = stop,
                   .on_output = [&](Stream stream, std::string_view piece) {
                       if (stream == Stream::out && printed.text.size() < most_output)
                           printed.text += piece;
                   }});
    // To go on without an answer that another caller may get would give the two different lock keys.
    if (ending.status != Status::exited)
        throw Refusal(ending.status,
                      "its meta-data action, which says what to lock, gave no answer: " + ending.message,
                      ending.code, ending.signal);
    printed.succeeded = ending.code == OcfCode::success;
    return printed;
}

} // namespace

Host::Host(Settings settings)
    : settings_(with_defaults(std::move(settings))), knowledge_(settings_.profile_folders) {}

std::vector<std::string> Host::installed_agents() const {
    std::set<std::string> names;
    for (const auto& folder : {in_ocf_root(settings_), beside_the_program()})
        for (const auto& provider : names_in(folder))
            for (const auto& type : names_in(fmt::format("{}/{}", folder, provider))) {
                const auto name = schema::AgentName::parse(fmt::format("ocf:{}:{}", provider, type));
                struct stat status{};
                if (name && ::stat(fmt::format("{}/{}/{}", folder, provider, type).c_str(), &status) == 0 &&
                    S_ISREG(status.st_mode) && (status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0)
                    names.insert(name->text());
            }
    return {names.begin(), names.end()};
}

std::optional<InstalledAgent> Host::find(const schema::AgentName& name) const {
    for (const bool is_ours : {false, true}) { // most calls need not ask /proc where the program is
        const auto folder = is_ours ? beside_the_program() : in_ocf_root(settings_);
        auto path = name.is_unit() ? fmt::format("{}/{}", folder.substr(0, folder.rfind('/')), unit_agent)
                                   : fmt::format("{}/{}/{}", folder, name.provider(), name.type());
        if (const auto given = settings_.agent_files.find(name.text()); given != settings_.agent_files.end())
            path = given->second;
        // Run under our lock, a wrapper would wait for that very lock.
        if (const auto wrapper =
                name.provider() == profiles::guarded_provider ? read_wrapper(path) : std::nullopt)
            return find(wrapper->agent);
        struct stat status{};
        // Where we may not look, the attempt to run it gives the right error.
        if (::stat(path.c_str(), &status) == 0 ? S_ISREG(status.st_mode) : errno == EACCES && !is_ours)
            return InstalledAgent{name, std::move(path),
                                  fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size,
                                              status.st_ctim.tv_sec, status.st_ctim.tv_nsec)};
    }
    return std::nullopt;
}

InstalledAgent Host::require(std::string_view name) const {
    const auto parsed = schema::AgentName::parse_with_units(name);
    if (auto agent = parsed ? find(*parsed) : std::nullopt)
        return std::move(*agent);
    if (parsed && parsed->is_unit())
        throw Refusal(
            Status::not_launched,
            fmt::format("{}/{}, which runs units, is not installed", settings_.ocf_root, unit_agent),
            OcfCode::err_installed);
    if (name.starts_with("systemd:"))
        throw Refusal(Status::invalid, fmt::format("'{}' is not {}", name, schema::unit_name_form));
    const auto hint = profiles::suggest_agent(name, installed_agents());
    if (!parsed)
        throw Refusal(Status::invalid,
                      fmt::format("'{}' is not an agent name: write ocf:PROVIDER:TYPE, with no "
                                  "slash and no leading dot in either part{}",
                                  name, hint));
    throw Refusal(Status::not_launched, fmt::format("no such agent in {}{}", in_ocf_root(settings_), hint),
                  OcfCode::err_installed);
}

std::shared_ptr<const profiles::Agent> Host::learn(const InstalledAgent& agent, Milliseconds limit,
                                                   const std::stop_token& stop) {
    const auto name = agent.name.text();
    if (agent.name.is_unit())
        return std::make_shared<const profiles::Agent>(knowledge_.learn(name, std::nullopt));
    std::unique_lock all_entries(mutex_);
    auto& entry = entries_[name];
    all_entries.unlock();

    // Another action may be asking a slow agent.
    std::unique_lock this_entry(entry.mutex, std::defer_lock);
    while (!this_entry.try_lock_for(Milliseconds(20)))
        if (stop.stop_requested())
            throw Refusal(Status::cancelled, "cancelled before it began");
    if (entry.agent && entry.stamp == agent.stamp)
        return entry.agent;
    const MetadataCache cache(settings_, agent, knowledge_.has_site_overlay(name));
    const auto cached = cache.load();
    const auto printed = cached ? Printed{*cached, true} : ask_for_metadata(settings_, agent, limit, stop);
    auto learnt =
        std::make_shared<const profiles::Agent>(knowledge_.learn(name, printed.text, cached.has_value()));
    if (printed.succeeded && learnt->metadata_fault.empty()) {
        if (!cached)
            cache.store(printed.text);
        entry.stamp = agent.stamp;
        entry.agent = learnt;
    }
    return learnt;
}

std::shared_ptr<const profiles::Agent> Host::learn_any(const std::string& name) {
    if (const auto wrapped = wrapped_by(*this, name))
        return learn_any(*wrapped);
    const auto parsed = schema::AgentName::parse(name);
    std::string fault;
    try {
        if (const auto agent = parsed ? find(*parsed) : std::nullopt)
            return learn(*agent, default_timeout / 2);
    } catch (const Refusal& refusal) {
        fault = refusal.what();
    }
    auto agent = knowledge_.learn(name, std::nullopt);
    agent.metadata_fault = fault;
    return std::make_shared<const profiles::Agent>(std::move(agent));
}

} // namespace ocfkit::runtime
