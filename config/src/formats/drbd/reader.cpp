// The resources of DRBD 8.4 and 9, as facts about the cluster that uses them.
#include "reader.hpp"

#include "devices.hpp"
#include "format.hpp"
#include "options.hpp"
#include "syntax/lines.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::drbd {
namespace {

/// The file whose `common` section a resource takes in place of the usual one. Empty if there is none.
std::string_view template_of(const Statement& resource) {
    const auto found = std::ranges::find(resource.children, "template-file", &Statement::key);
    return found != resource.children.end() ? found->words.back() : std::string_view();
}

std::string_view last_part(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

void check_top_level(const Statement& statement) {
    const auto& key = statement.key();
    const auto words = statement.words.size();
    const bool is_sound =
        statement.is_section
            ? (key == "resource" && words == 2) || (is_one_of(key, "global common") && words == 1)
            : words == 2 && (key == "include" || key.starts_with("require-drbd-module-version"));
    if (!is_sound)
        throw InputError(statement.span,
                         "this is not 'resource NAME {', 'common {', 'global {' or 'include FILE;'");
}

class Reader {
public:
    explicit Reader(Draft& draft) : draft_(draft), devices_(draft) {}

    void collect(const Source& source) {
        for (auto& statement : parse_statements(source, draft_.budget)) {
            check_top_level(statement);
            if (statement.key() == "resource") {
                templates_.emplace(last_part(template_of(statement)), DrbdResource());
                resources_.push_back(std::move(statement));
            } else if (statement.key() == "common") {
                commons_.push_back(std::move(statement));
            }
        }
        templates_[""].has_common = templates_[""].has_common || is_named(source, "global_common.conf");
    }

    void finish() {
        for (const auto& common : commons_) {
            const auto own = templates_.find(file_name(*common.span.source));
            auto& defaults = own != templates_.end() ? own->second : templates_[""];
            defaults.name = "common";
            defaults.has_common = true;
            read_options(common, defaults, draft_);
        }
        for (const auto& resource : resources_)
            if (is_first_of_its_name(resource))
                add(resource);
    }

private:
    bool is_first_of_its_name(const Statement& resource) {
        const auto& [name, first] = *defined_.emplace(resource.words[1], &resource).first;
        if (first != &resource)
            draft_.note({ParseIssue::Kind::value,
                         fmt::format("the DRBD resource {} is already defined at {}:{}", name,
                                     first->span.source->name(), first->span.line()),
                         {name},
                         resource.span,
                         "drbdadm refuses a configuration that has both. Only the first is checked",
                         "delete one",
                         are_read_together(first->span, resource.span)});
        return first == &resource;
    }

    void add(const Statement& section) {
        auto resource = templates_.find(last_part(template_of(section)))->second;
        resource.name = section.words[1];
        resource.has_peers = hosts_of(section).size() != 1;
        resource.span = section.span;
        read_options(section, resource, draft_);
        devices_.add(section);
        draft_.cluster.surroundings.drbd.push_back(std::move(resource));
    }

    Draft& draft_;
    Devices devices_;
    std::vector<Statement> resources_;
    std::vector<Statement> commons_;
    TextMap<DrbdResource> templates_; ///< by the name of their file; the usual one is under ""
    TextMap<const Statement*> defined_;
};

} // namespace

bool is_drbd_file(const Source& source) {
    std::string_view text = source.text();
    if (text.starts_with("#!"))
        return false;
    const auto holds = [&](std::string_view word) { return source.text().find(word) != npos; };
    const auto line = trim(take_significant_line(text));
    const auto key = line.substr(0, line.find_first_of(" \t{\""));
    const bool has_its_name = is_named(source, "drbd.conf global_common.conf");
    // A typo in the first word must not hide the file.
    if (!is_one_of(key, "resource global common include skip") && !key.starts_with("require-drbd-module"))
        return (has_its_name && line.empty()) || ((has_its_name || source.name().ends_with(".res")) &&
                                                  (holds("meta-disk") || holds("/dev/drbd")));
    if (key == "include")
        return has_its_name || (holds(";") && (holds(".res\"") || holds("drbd.d/")));
    const auto head = split(line.substr(0, line.find_first_of("{#")));
    const bool opens = line.find('{') != npos || trim(take_significant_line(text)).starts_with('{');
    if (!opens || (head.size() > 2 && !holds("meta-disk")))
        return false;
    return has_its_name || source.name().ends_with(".res") || holds("meta-disk") || holds("/dev/drbd") ||
           holds("usage-count") || holds("fence-peer") ||
           (key == "common" && (holds("net") || holds("options")));
}

std::vector<Inclusion> inclusions(const Source& source) {
    std::vector<Inclusion> all;
    ExpansionBudget budget;
    for (const auto& statement : parse_statements(source, budget))
        if (statement.key() == "include")
            all.push_back({statement.words.back(), statement.span.line()});
        else if (const auto file = template_of(statement); !file.empty())
            all.push_back({std::string(file), statement.span.line()});
    if (has_extension(source, "res"))
        all.push_back({"global_common.conf"});
    return all;
}

void read(std::span<const Source* const> sources, Draft& draft) {
    Reader reader(draft);
    for (const auto* source : sources)
        reader.collect(*source);
    reader.finish();
}

} // namespace ocfkit::config::drbd
