// One libFuzzer target for each parser. OCFKIT_FUZZ_TARGET chooses; scripts/fuzz runs them.
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/fix.hpp>
#include <ocfkit/lint/plan.hpp>
#include <ocfkit/lint/policy.hpp>
#include <ocfkit/lint/report.hpp>
#include <ocfkit/profiles/sameness.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

namespace {

using namespace ocfkit;

const lint::Context& context() {
    static const lint::Context known{
        [](const std::string& name) {
            static TextMap<std::shared_ptr<const profiles::Agent>> catalogued;
            if (const auto found = catalogued.find(name); found != catalogued.end())
                return found->second;
            auto agent = std::make_shared<const profiles::Agent>(profiles::Knowledge().learn(name, {}));
            return agent->metadata ? catalogued[name] = agent : agent;
        },
        profiles::catalogued_agents};
    return known;
}

lint::LintResult judge(std::span<const Source* const> sources) {
    auto result = lint::check(sources, context());
    lint::Policy().apply(result);
    return result;
}

template <class Read>
void attempt(Read read) {
    try {
        read();
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the next reader may take it
    }
}

/// Reads, judges, reports and fixes. False if the input is in another format.
bool cluster(const std::string& bytes, const std::string& name, std::string_view format) {
    const std::shared_ptr<const Source> source = schema::decode(name, bytes);
    if (config::recognise(*source).format.find(format) == std::string_view::npos) {
        config::why_skipped(*source);
        return false;
    }
    const auto* plain = source.get();
    const auto result = judge({&plain, 1});
    const auto reporter = lint::text_reporter(false);
    for (const auto& finding : result.findings)
        reporter->add(finding);
    const auto fixed = lint::apply_fixes({source}, judge, [](std::size_t) { return true; });
    if (fixed.done.empty())
        return true;
    lint::unified_diff(*source, *fixed.sources[0], result);
    if (!lint::apply_fixes(fixed.sources, judge, [](std::size_t) { return true; }).done.empty())
        std::abort();
    return true;
}

/// What has no error must also give a deployment.
bool services(const std::string& bytes) {
    if (!cluster(bytes, "a.toml", "ocf-ha"))
        return false;
    const auto source = schema::decode("a.toml", bytes);
    const auto* plain = source.get();
    const auto result = judge({&plain, 1});
    if (std::ranges::count(result.findings, lint::Severity::error, &lint::Finding::severity) == 0 &&
        !lint::validated_deployment(result).get())
        std::abort();
    return true;
}

/// One input in the role of each of Proxmox's files. A guest's own is read only if the HA manager has it.
bool proxmox(const std::string& bytes) {
    const auto guests = schema::decode("ha/resources.cfg", "vm: 100\nct: 101\n");
    for (const char* name : {"nodes/a/qemu-server/100.conf", "nodes/a/lxc/101.conf", "storage.cfg",
                             "replication.cfg", "mapping/pci.cfg"})
        attempt([&] {
            const auto source = schema::decode(name, bytes);
            if (config::recognise(*source).format.starts_with("Proxmox"))
                judge(std::array<const Source*, 2>{guests.get(), source.get()});
        });
    attempt([&] { cluster(bytes, "rules.cfg", "Proxmox"); });
    return true;
}

bool settings(const std::string& bytes) {
    const Source source("settings", bytes);
    attempt([&] { lint::read_facts(source); });
    attempt([&] { lint::Baseline("baseline").read(std::make_unique<Source>("settings", bytes)); });
    lint::read_policy(std::make_unique<Source>("settings", bytes));
    return true;
}

/// An agent's metadata, or a profile inside empty metadata.
bool metadata(const std::string& bytes) {
    const auto text =
        bytes.starts_with("<stackable")
            ? "<resource-agent name='a'><special tag='stackable-1'>" + bytes + "</special></resource-agent>"
            : bytes;
    const auto agent = profiles::Knowledge().learn("ocf:site:a", text);
    const auto names = agent.parameter_names();
    std::vector<profiles::Argument> arguments(names.size());
    std::ranges::transform(names, arguments.begin(),
                           [](const std::string& name) { return profiles::Argument{name, "/a/1,b 2"}; });
    profiles::lock_keys(profiles::instantiate(agent, arguments, {"id"}));
    return true;
}

bool values(const std::string& text) {
    for (auto type = 0; type <= static_cast<int>(profiles::ValueType::host); ++type) {
        const auto typed = static_cast<profiles::ValueType>(type);
        profiles::enclosing(typed, profiles::normalise(typed, text).text);
    }
    printable(mask_embedded(text));
    return true;
}

using Target = bool (*)(const std::string&);
using Bytes = const std::string&;

Target chosen_target() {
    const std::map<std::string, Target> targets{
        {"cib", [](Bytes bytes) { return cluster(bytes, "a.xml", "CIB"); }},
        {"crm", [](Bytes bytes) { return cluster(bytes, "a.crm", "crm text"); }},
        {"script", [](Bytes bytes) { return cluster(bytes, "a.sh", "script"); }},
        {"reactor", [](Bytes bytes) { return cluster(bytes, "a.toml", "reactor"); }},
        {"proxmox", proxmox},
        {"pcs-config", [](Bytes bytes) { return cluster(bytes, "a.txt", "pcs config"); }},
        {"ansible", [](Bytes bytes) { return cluster(bytes, "a.yml", "Ansible"); }},
        {"rgmanager", [](Bytes bytes) { return cluster(bytes, "cluster.conf", "rgmanager"); }},
        {"drbd", [](Bytes bytes) { return cluster(bytes, "a.res", "DRBD"); }},
        {"corosync", [](Bytes bytes) { return cluster(bytes, "corosync.conf", "corosync"); }},
        {"kubernetes", [](Bytes bytes) { return cluster(bytes, "a.yaml", "Kubernetes"); }},
        {"services", services},
        {"settings", settings},
        {"metadata", [](Bytes bytes) { return values(bytes.substr(0, 100)) && metadata(bytes); }}};
    const char* name = std::getenv("OCFKIT_FUZZ_TARGET");
    return targets.at(name != nullptr ? name : "");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target = chosen_target();
    try {
        return target({reinterpret_cast<const char*>(data), size}) ? 0 : -1;
    } catch (const InputError&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
}
