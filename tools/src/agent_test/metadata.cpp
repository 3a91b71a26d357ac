#include "agent_test/checks.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/profiles/profile.hpp>
#include <ocfkit/runtime/interpreter.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

using Faults = std::vector<std::string>;

Fault in_words(const Faults& faults) {
    constexpr std::size_t most = 10;
    if (faults.empty())
        return std::nullopt;
    if (faults.size() <= most)
        return join(faults, "; ");
    return fmt::format("{}; and {} more", join({faults.begin(), faults.begin() + most}, "; "),
                       faults.size() - most);
}

template <class Attempt>
Fault input_fault(const Attempt& attempt) {
    try {
        attempt();
        return std::nullopt;
    } catch (const InputError& error) {
        return error.what();
    }
}

Faults action_faults(const schema::Metadata& metadata) {
    Faults faults;
    for (const char* action : {"start", "stop", "monitor", "meta-data"})
        if (!metadata.offers(action))
            faults.push_back(fmt::format("the mandatory action {} is not listed", action));
    using Pair = std::pair<const char*, const char*>;
    for (const auto& [one, other] : {Pair{"promote", "demote"}, Pair{"migrate_to", "migrate_from"}})
        if (metadata.offers(one) != metadata.offers(other))
            faults.push_back(fmt::format("only one of {} and {} is listed", one, other));
    return faults;
}

/// What a grammar cannot see.
Faults value_faults(const schema::XmlDocument& document, const schema::Metadata& metadata) {
    Faults faults;
    const auto note = [&](pugi::xml_node where, const std::string& fault) {
        faults.push_back(fmt::format("line {}: {}", document.span(where).line(), fault));
    };
    std::set<std::string> seen;
    for (const auto element : document.root().child("parameters").children("parameter")) {
        const std::string name = element.attribute("name").value();
        if (!seen.insert(name).second)
            note(element, fmt::format("the parameter '{}' is declared twice", name));
        for (const auto replacement : element.child("deprecated").children("replaced-with"))
            if (const char* other = replacement.attribute("name").value();
                metadata.parameter(other) == nullptr)
                note(replacement,
                     fmt::format("'{}' is replaced with '{}', which is not declared", name, other));
    }
    for (const auto element : document.root().child("actions").children("action"))
        for (const char* name : {"timeout", "interval", "start-delay"})
            if (const auto value = element.attribute(name);
                !value.empty() && !parse_duration(trim(value.value())))
                note(element, fmt::format("the {} '{}' is not a duration", name, value.value()));
    return faults;
}

Faults default_faults(const schema::Metadata& metadata) {
    Faults faults;
    for (const auto& parameter : metadata.parameters) {
        const auto& value = parameter.default_value;
        const bool fits = parameter.type == "integer" ? parse_integer(value).has_value()
                          : parameter.type == "boolean"
                              ? is_one_of(lower(value), "0 1 true false yes no on off")
                          : parameter.type == "select" ? std::ranges::count(parameter.choices, value) > 0
                                                       : true;
        if (!value.empty() && !fits)
            faults.push_back(
                fmt::format("the default of '{}' is not of its type, {}", parameter.name, parameter.type));
    }
    return faults;
}

/// False if the profile is one that the executor would refuse.
bool check_profile(const Source& source, const schema::XmlDocument& document,
                   const schema::Metadata& metadata, TestReport& report) {
    const auto special = document.root().child("special");
    const auto declaration = special.child("stackable");
    if (declaration.empty() && std::string_view(special.attribute("tag").value()) == "stackable-1") {
        report.add("profile", Verdict::fail, "<special tag=\"stackable-1\"> holds no <stackable>");
        return true;
    }
    if (declaration.empty() || declaration.attribute("version").as_int() > 1) {
        report.add("profile", Verdict::skip, "the agent itself declares no stackable-1 profile");
        return true;
    }
    profiles::Profile profile;
    if (!report.judge("profile", input_fault([&] {
                          schema::check_grammar(source, "stackable", "stackable-1.rng");
                          profile = profiles::read_profile(document, declaration);
                      })))
        return false;
    Faults strays;
    for (const auto& definition : profile.definitions)
        if (definition.is_parameter && metadata.parameter(definition.name) == nullptr)
            strays.push_back(fmt::format("the metadata declares no parameter '{}'{}", definition.name,
                                         did_you_mean(definition.name, metadata.parameter_names())));
    report.judge("profile-parameters", in_words(strays));
    return true;
}

} // namespace

std::optional<schema::Metadata> check_metadata(Subject& subject, TestReport& report) {
    const auto given = subject.request("meta-data");
    const auto result = subject.run(
        {.agent = given.agent, .action = given.action, .timeout = given.timeout, .trace = given.trace});
    const bool succeeded = result.status == Status::exited && result.code == schema::OcfCode::success;
    const auto bad_line = succeeded ? Fault() : runtime::interpreter_fault(subject.path());
    if (bad_line || (result.status != Status::not_launched && first_bytes(subject.path(), 2) == "#!"))
        report.judge("interpreter", bad_line);
    else if (result.status != Status::not_launched)
        report.add("interpreter", Verdict::skip, "the agent is no script");
    if (result.status == Status::not_launched)
        throw Abandoned(Abandoned::Cause::not_launched, result.message, result.code);
    if (bad_line)
        return std::nullopt;
    if (!report.judge("meta-data",
                      succeeded ? Fault() : "expected 0 without parameters, got " + ending_in_words(result)))
        return std::nullopt;

    std::unique_ptr<Source> source;
    std::optional<schema::XmlDocument> document;
    schema::Metadata metadata;
    // Pacemaker, too, passes over blank lines before the XML declaration.
    const auto start = std::min(result.out.find_first_not_of(blanks), result.out.size());
    if (!report.judge("metadata-xml", input_fault([&] {
                          source = schema::decode("meta-data", result.out.substr(start));
                          metadata = schema::read_metadata(document.emplace(*source));
                      })))
        return std::nullopt;

    const std::string version(trim(document->root().child("version").text().get()));
    const bool known = version.starts_with("1.") && parse_integer(version.substr(2));
    // No agent in use meets the 1.0 schema, so those that claim 1.0 are held against 1.1, gently.
    const auto breach = version == "1.0" ? Verdict::warn : Verdict::fail;
    report.judge("metadata-version",
                 known ? Fault()
                       : fmt::format("<version> is the OCF version, such as 1.1, and not '{}'", version));
    report.judge("metadata-grammar",
                 input_fault([&] { schema::check_grammar(*source, "resource-agent", "ocf-1.1.rng"); }),
                 breach);
    report.judge("metadata-actions", in_words(action_faults(metadata)), breach);
    report.judge("metadata-values", in_words(value_faults(*document, metadata)), breach);
    report.judge("metadata-defaults", in_words(default_faults(metadata)), Verdict::warn);
    if (!check_profile(*source, *document, metadata, report))
        return std::nullopt;
    return metadata;
}

} // namespace ocfkit::tools
