// corosync.conf: each line opens a section, closes one, or is "key: value".
#include "reader.hpp"

#include "format.hpp"
#include "syntax/lines.hpp"

#include <ocfkit/config/tree.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::corosync {
namespace {

/// The name of the section that a line opens. Empty for any other line.
std::string_view opened_by(std::string_view line) {
    const auto mark = line.find_first_of("{:");
    return mark != npos && line[mark] == '{' ? trim(line.substr(0, mark)) : std::string_view();
}

Tree parse(const Source& source, ExpansionBudget& budget) {
    std::vector<Tree> open(1);
    for (std::string_view rest = source.text(); !rest.empty();) {
        auto line = take_significant_line(rest);
        line = trim(line.substr(0, line.find('#')));
        if (line.empty())
            continue;
        const auto place = span_of_view(source, line);
        budget.spend(4, place);
        if (const auto name = opened_by(line); !name.empty()) {
            if (line.find('{') + 1 != line.size())
                throw InputError(place, "nothing may follow a '{' on its line");
            if (open.size() > deepest_tree)
                throw InputError(place, fmt::format("nested deeper than the limit of {}", deepest_tree));
            open.push_back({.key = std::string(name), .span = span_of_view(source, name)});
        } else if (const auto colon = line.find(':'); colon != npos) {
            open.back().children.push_back({.kind = Tree::Kind::text,
                                            .key = std::string(trim(line.substr(0, colon))),
                                            .text = std::string(trim(line.substr(colon + 1))),
                                            .span = place});
        } else if (line == "}" && open.size() > 1) {
            open[open.size() - 2].children.push_back(std::move(open.back()));
            open.pop_back();
        } else {
            throw InputError(place, line == "}" ? "this '}' closes no section"
                                                : "this line is not 'name {', 'key: value' or '}'");
        }
    }
    if (open.size() > 1)
        throw InputError(open.back().span, "this section is not closed");
    return std::move(open.front());
}

class Reader {
public:
    explicit Reader(Draft& draft) : draft_(draft) {}

    Corosync read(const Source& source) && {
        result_.span = {&source};
        for (const auto& section : parse(source, draft_.budget).children)
            if (section.key == "quorum")
                read_quorum(section);
            else if (section.key == "nodelist")
                read_nodes(section);
        // votequorum turns it off in these cases.
        if (result_.nodes.size() > 2 || result_.breaks_ties || result_.has_quorum_device)
            result_.is_two_node = false;
        return std::move(result_);
    }

private:
    void read_quorum(const Tree& quorum) {
        result_.span = quorum.span;
        for (const auto& entry : quorum.children)
            if (entry.key == "two_node")
                result_.is_two_node = parse_integer(entry.text).value_or(0) != 0;
            else if (entry.key == "auto_tie_breaker")
                result_.breaks_ties = parse_integer(entry.text).value_or(0) != 0;
            else if (entry.key == "device")
                result_.has_quorum_device = entry.find("model") != nullptr;
    }

    void read_nodes(const Tree& list) {
        if (result_.span.length == 0)
            result_.span = list.span;
        for (const auto& node : list.children) {
            const auto* name = node.find("name");
            name = name != nullptr ? name : node.find("ring0_addr");
            if (node.key != "node" || name == nullptr || name->text.empty())
                continue;
            if (result_.nodes.size() == most_nodes)
                throw InputError(node.span, fmt::format("more than the limit of {} nodes", most_nodes));
            result_.nodes.push_back(name->text);
            for (const auto* key : {"name", "nodeid", "ring0_addr"})
                if (const auto* entry = node.find(key))
                    claim(*entry, name->text);
        }
    }

    void claim(const Tree& entry, const std::string& node) {
        const auto [holder, is_new] = holders_.emplace(entry.key + " " + entry.text, node);
        if (!is_new)
            draft_.note(
                {ParseIssue::Kind::value,
                 fmt::format("the nodes {} and {} both have the {}", holder->second, node, holder->first),
                 {node},
                 entry.span,
                 "the two cannot both be members of the cluster",
                 "give each node its own"});
    }

    Draft& draft_;
    Corosync result_;
    TextMap<std::string> holders_;
};

bool is_address(std::string_view name) {
    return name.find(':') != npos || name.find_first_not_of("0123456789.") == npos;
}

} // namespace

bool is_corosync_file(const Source& source) {
    std::string_view text = source.text();
    auto line = trim(take_significant_line(text));
    if (!is_named(source, "corosync.conf") && !line.starts_with("compatibility:") &&
        !is_one_of(opened_by(line), "totem nodelist quorum logging system resources qb aisexec service amf"))
        return false;
    for (; !line.empty(); line = trim(take_significant_line(text)))
        if (is_one_of(opened_by(line), "totem nodelist quorum"))
            return true;
    return false;
}

void read(const Source& source, Draft& draft) {
    draft.cluster.surroundings.corosync = Reader(draft).read(source);
}

void name_nodes(Draft& draft) {
    const auto& cluster = draft.cluster;
    const auto& corosync = cluster.surroundings.corosync;
    // A node that has only an address goes by its host's name, which is not known here.
    if (!corosync || cluster.service_file || !draft.options().nodes.empty() ||
        !std::ranges::all_of(cluster.nodes, &Node::is_placeholder) ||
        std::ranges::any_of(corosync->nodes, is_address))
        return;
    for (const auto& name : corosync->nodes)
        draft.add_node({.name = name}, {}, corosync->span);
}

} // namespace ocfkit::config::corosync
