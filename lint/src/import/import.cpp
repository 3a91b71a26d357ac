#include <ocfkit/lint/import.hpp>

#include "run/inputs.hpp"
#include "translation.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/lint/policy.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint {
namespace importing {
namespace {

/// The notes that are more than a comment. What several tables inherit is listed once.
std::vector<std::string> messages_of(const Translation& work, bool& is_whole) {
    const auto& sources = work.cluster.sources;
    std::map<std::tuple<std::ptrdiff_t, std::uint32_t, std::string_view>, std::string> sorted;
    const auto add = [&](const Table& table, const std::string& subject) {
        for (const auto& [kind, span, text] : table.notes) {
            is_whole = is_whole && kind != Note::Kind::loss;
            if (kind != Note::Kind::remark)
                sorted.try_emplace(
                    {std::ranges::find(sources, span.source) - sources.begin(), span.offset, text},
                    fmt::format("{}: {}{}{}: {}", place_of(span), subject, subject.empty() ? "" : ": ",
                                kind == Note::Kind::loss ? "not carried over" : "to do",
                                mask_embedded(text)));
        }
    };
    const auto& outline = work.outline;
    add(outline.top, "");
    add(outline.cluster, "");
    for (const auto* tables : {&outline.nodes, &outline.alerts})
        for (const auto& table : *tables)
            add(table, table.name);
    for (const auto& service : outline.services) {
        add(service, service.name);
        for (const auto& resource : service.resources)
            add(resource, service.name + "." + resource.name);
    }
    std::vector<std::string> messages;
    messages.reserve(sorted.size());
    for (auto& [place, message] : sorted)
        messages.push_back(std::move(message));
    return messages;
}

Import translate(const LintResult& input, const Context& context) {
    if (input.cluster->service_file)
        throw InputError(input.cluster->sources.front()->name(), 0, "this is ocf-ha's configuration already");
    Translation work(input);
    carry_cluster(work);
    carry_fencing(work);
    carry_alerts(work);
    carry_services(work);
    carry_ties(work);
    apply_profiles(work, context);
    break_loops(work);
    add_together_rules(work);
    carry_locations(work);
    carry_guests(work);
    keep_dependents_stopped(work);
    Import result{.is_whole = make_valid(work, context)};
    result.toml = toml_of(work.outline);
    result.messages = messages_of(work, result.is_whole);
    return result;
}

} // namespace
} // namespace importing

Import import_configuration(std::span<const std::string> inputs, const Context& context) {
    ClusterFiles files;
    std::vector<InputError> unread;
    std::vector<InputError> skipped;
    const std::vector<std::vector<std::string>> none;
    InputCollector collector(
        {[&](ClusterFiles found) { std::ranges::move(found, std::back_inserter(files)); },
         [&](const InputError& error) { unread.push_back(error); },
         [&](const InputError& error) { skipped.push_back(error); }},
        none, true);
    for (const auto& input : inputs)
        collector.add(input);
    collector.finish();
    if (!unread.empty())
        throw InputError(unread.front());
    auto result = check(sources_of(files), context);
    Policy().apply(result);
    auto plain = context;
    plain.facts = {};
    auto imported = importing::translate(result, plain);
    for (const auto& error : skipped) {
        imported.is_whole = false;
        imported.messages.push_back(fmt::format("{}: not carried over: {}", error.file, error.cause));
        imported.toml.insert(0, fmt::format("# Not carried over ({}).\n",
                                            replace_all(printable(error.what()), "ocf-lint:", "ocf-lint :")));
    }
    return imported;
}

} // namespace ocfkit::lint
