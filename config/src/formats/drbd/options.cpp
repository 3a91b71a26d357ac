#include "options.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace ocfkit::config::drbd {
namespace {

struct Option {
    std::string_view name;
    std::string_view sections; ///< that of DRBD 9 first
    DrbdResource::Option DrbdResource::* field;
    std::string_view off;
    std::string_view on; ///< empty if it is a command
};

constexpr std::array<Option, 5> options{{
    {"fencing", "net disk", &DrbdResource::fencing, "dont-care", "resource-only resource-and-stonith"},
    {"fence-peer", "handlers", &DrbdResource::fence_handler},
    {"outdate-peer", "handlers", &DrbdResource::fence_handler},
    {"quorum", "options", &DrbdResource::quorum, "off", "majority all"},
    {"allow-two-primaries", "net", &DrbdResource::two_primaries, "no", "yes"},
}};

constexpr std::string_view option_sections = "net disk handlers options startup syncer";

class OptionReader {
public:
    OptionReader(DrbdResource& resource, Draft& draft) : resource_(resource), draft_(draft) {}

    /// What a host, volume or connection says beats what the resource says.
    void read(const Statement& section) {
        for (const auto& child : section.children)
            if (!child.is_section)
                read_option(child, section.key());
            else if (is_one_of(child.key(), option_sections))
                read(child);
        for (const auto& child : section.children)
            if (child.is_section && !is_one_of(child.key(), option_sections))
                read(child);
    }

private:
    void note(ParseIssue::Kind kind, const Statement& statement, const std::string& fault) {
        draft_.note({kind,
                     fmt::format("{}: {}", resource_.name, fault),
                     {resource_.name},
                     statement.key_span,
                     "drbdadm refuses its whole configuration"});
    }

    /// A faulty option counts as meant, so that its fault is not reported a second time as its absence.
    const Option* option_meant_by(const Statement& statement, const std::string& section) {
        static const std::vector<std::string> names{"fencing", "fence-peer", "quorum", "allow-two-primaries"};
        const auto* option = std::ranges::find(options, statement.key(), &Option::name);
        if (option != options.end()) {
            if (!is_one_of(section, option->sections))
                note(ParseIssue::Kind::name, statement,
                     fmt::format("{} belongs in the section '{}'", option->name, split(option->sections)[0]));
            return option;
        }
        const auto meant =
            statement.key() == "unfence-peer" ? std::nullopt : near_miss(statement.key(), names);
        if (!meant)
            return nullptr;
        note(ParseIssue::Kind::name, statement,
             fmt::format("DRBD has no option '{}'; did you mean '{}'?", statement.key(), *meant));
        return std::ranges::find(options, *meant, &Option::name);
    }

    void read_option(const Statement& statement, const std::string& section) {
        if (statement.words.size() > 2 && is_one_of(section, option_sections))
            throw InputError(statement.span,
                             "this option has more than one value: a ';' or quotes are missing");
        const auto* option = option_meant_by(statement, section);
        if (option == nullptr)
            return;
        const std::string value = statement.words.size() > 1 ? statement.words[1] : "yes";
        auto& field = resource_.*option->field;
        if (option->on.empty()) {
            field = {!value.empty(), statement.key_span};
        } else if (const auto votes = parse_integer(value); votes && option->name == "quorum") {
            field = {*votes > 1, statement.span};
        } else {
            field = {value != option->off, statement.words.size() > 2 ? statement.key_span : statement.span};
            if (field.is_on && !is_one_of(value, option->on))
                note(ParseIssue::Kind::value, statement,
                     fmt::format("{} must be one of {}, {}{}", option->name, option->off,
                                 replace_all(std::string(option->on), " ", ", "),
                                 option->name == "quorum" ? ", or a number" : ""));
        }
    }

    DrbdResource& resource_;
    Draft& draft_;
};

} // namespace

void read_options(const Statement& section, DrbdResource& resource, Draft& draft) {
    OptionReader(resource, draft).read(section);
}

} // namespace ocfkit::config::drbd
