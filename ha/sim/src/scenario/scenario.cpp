#include "scenario/scenario.hpp"

#include "scenario/grammar.hpp"

#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/plan.hpp>
#include <ocfkit/lint/policy.hpp>
#include <ocfkit/lint/report.hpp>

#include <array>
#include <fmt/core.h>

namespace ocfkit::ha::sim {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::size_t most_configurations = 100;

struct Sections {
    std::vector<std::pair<std::string, Span>> configurations;
    std::vector<Span> script; ///< its lines, without blank ones and comments
};

void begin_configuration(Sections& sections, Words words, Span line) {
    if (words.size() != 2)
        throw InputError(line, "expected '--- NAME', which begins another configuration");
    if (sections.configurations.size() == most_configurations)
        throw InputError(line, fmt::format("more than {} configurations", most_configurations));
    for (const auto& [name, text] : sections.configurations)
        if (name == words[1])
            throw InputError(line, fmt::format("there is already a configuration '{}'", printable(name)));
    sections.configurations.emplace_back(words[1], Span{line.source, line.end(), 0});
}

Sections sections_of(const Source& source) {
    const auto& text = source.text();
    Sections sections{{{std::string(first_configuration), Span{&source, 0, 0}}}};
    bool is_in_script = false;
    for (std::size_t start = 0; start < text.size();) {
        const auto line = span_between(source, start, std::min(text.find('\n', start), text.size() - 1) + 1);
        const auto content = trim(line.text());
        start = line.end();
        if (content.substr(0, content.find_first_of(blanks)) == "---") {
            is_in_script = content == "---";
            if (!is_in_script)
                begin_configuration(sections, split(content), line);
        } else if (!is_in_script) {
            sections.configurations.back().second.length += line.length;
        } else if (!content.empty() && content[0] != '#') {
            if (sections.script.size() == most_script_lines)
                throw InputError(line, fmt::format("the script has more than {} lines", most_script_lines));
            sections.script.push_back(line);
        }
    }
    return sections;
}

Names names_in(const Scenario& scenario) {
    Names names;
    for (const auto& [name, configuration] : scenario.configurations) {
        names.configurations.push_back(name);
        for (const auto& node : configuration.get()->nodes)
            names.nodes.push_back(node.name);
        for (const auto& entry : configuration.get()->services)
            names.services.push_back(entry.first);
        for (const auto& resource : configuration.get()->resources)
            names.subjects.push_back(resource.id);
    }
    if (scenario.is_alone)
        names.nodes.emplace_back(lone_node);
    names.subjects.insert(names.subjects.end(), names.services.begin(), names.services.end());
    for (auto* list : {&names.nodes, &names.services, &names.subjects}) {
        std::ranges::sort(*list);
        list->erase(std::unique(list->begin(), list->end()), list->end());
    }
    return names;
}

class ScriptReader {
public:
    ScriptReader(Scenario& scenario, const Names& names) : scenario_(scenario), names_(names) {}

    void read(Span line) {
        auto all = split(line.text());
        all.erase(std::ranges::find(all, "#"), all.end());
        const Words words = all;
        if (!is_one_of(words[0], "at by until"))
            return set(read_phrase(Part::setting, words, names_, line), line);
        if (words.size() < 2)
            throw InputError(line, fmt::format("a time must follow '{}'", words[0]));
        const auto time = read_time(words[1], line);
        if (time < last_at_)
            throw InputError(line, fmt::format("{} is earlier than the 'at' line above it", words[1]));
        if (words.size() > 2 && words[2] == "expect")
            expect(time, words, line);
        else if (words[0] == "at")
            add_step(time, words.subspan(2), line);
        else
            throw InputError(line, fmt::format("expected '{} TIME expect CONDITION'", words[0]));
        if (words[0] == "at")
            last_at_ = time;
    }

private:
    void set(const Phrase& phrase, Span line) {
        if (phrase.verb == Verb::version && phrase.number != format_version)
            throw InputError(line, fmt::format("this release reads scenarios of version {}, not {}",
                                               format_version, *phrase.number));
        if (phrase.verb == Verb::seed)
            scenario_.seed = static_cast<std::uint64_t>(*phrase.number);
        if (phrase.verb == Verb::no_watchdog)
            scenario_.without_watchdog.insert(phrase.node);
        if (phrase.verb == Verb::peer_channel)
            scenario_.has_peer_channel = true;
        if (phrase.verb == Verb::no_peer_channel)
            scenario_.without_peer_channel.insert(phrase.node);
        if (phrase.verb == Verb::plant)
            scenario_.bug = bug_named(phrase.word);
    }

    void add_step(Milliseconds time, Words words, Span line) {
        auto phrase = read_phrase(Part::step, words, names_, line);
        scenario_.steps.push_back({time, std::move(phrase), std::string(text_of(words))});
    }

    void expect(Milliseconds time, Words words, Span line) {
        using enum Expectation::Kind;
        const auto kind = words[0] == "at" ? at : words[0] == "by" ? by : until;
        const bool is_negated = words.size() > 3 && words[3] == "not";
        scenario_.expectations.push_back(
            {kind, last_at_, time, is_negated,
             read_phrase(Part::condition, words.subspan(is_negated ? 4 : 3), names_, line),
             std::string(text_of(words)), line.line()});
    }

    Scenario& scenario_;
    const Names& names_;
    Milliseconds last_at_{0};
};

std::string errors_in(const lint::LintResult& linted) {
    const auto reporter = lint::text_reporter(false);
    std::string text;
    for (const auto& finding : linted.findings)
        if (finding.is_open_error())
            text += reporter->add(finding);
    return text;
}

} // namespace

ValidatedDeployment Validator::validate(Span text) {
    if (const auto found = passed_.find(text.text()); found != passed_.end())
        return found->second;
    // Blank lines stand for what comes before it, so that messages give the file's own line numbers.
    const Source source(*text.source, std::string(text.line() - 1, '\n').append(text.text()));
    auto linted = lint::check(std::array{&source}, context_);
    lint::Policy().apply(linted);
    try {
        return passed_.try_emplace(std::string(text.text()), lint::validated_deployment(linted))
            .first->second;
    } catch (const lint::UnsafeConfiguration& unsafe) {
        throw lint::UnsafeConfiguration(
            fmt::format("{}Nothing was simulated: {}.\n", errors_in(linted), printable(unsafe.what())));
    }
}

Scenario read_scenario(const Source& source, Validator& validator) {
    const auto sections = sections_of(source);
    Scenario scenario;
    for (const auto& [name, text] : sections.configurations) {
        if (trim(text.text()).empty())
            throw InputError(source.name(), std::max(text.line() - 1, 1U),
                             fmt::format("the configuration '{}' is empty", printable(name)));
        const auto& configuration =
            scenario.configurations.emplace(name, validator.validate(text)).first->second;
        const bool is_alone = configuration.get()->nodes.empty();
        if (name == first_configuration)
            scenario.is_alone = is_alone;
        else if (is_alone != scenario.is_alone)
            throw InputError(text, "either all configurations of a scenario list their nodes, or none does");
    }
    const auto names = names_in(scenario);
    if (names.nodes.size() > most_nodes)
        throw InputError(source.name(), 0, fmt::format("the simulator takes at most {} nodes", most_nodes));
    scenario.nodes = names.nodes;
    ScriptReader reader(scenario, names);
    for (const auto line : sections.script)
        reader.read(line);
    return scenario;
}

} // namespace ocfkit::ha::sim
