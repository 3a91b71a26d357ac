#include <ocfkit/lint/facts.hpp>

#include <ocfkit/config/tree.hpp>
#include <ocfkit/profiles/instance.hpp>

#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using profiles::ValueType;

constexpr int most_known_links = 40;

std::string normal(ValueType type, const std::string& text, Span where) {
    auto value = profiles::normalise(type, text);
    if (!value.valid || text.empty())
        throw InputError(where, fmt::format("'{}' is not {}", text, profiles::expectation(type)));
    return std::move(value.text);
}

void resolve_host(const Facts& facts, std::string& name) {
    if (const auto found = facts.hosts.find(name); found != facts.hosts.end())
        name = found->second;
}

void resolve_item(const Facts& facts, profiles::Item& item) {
    auto& text = item.text;
    if (item.type == ValueType::host || item.type == ValueType::address)
        resolve_host(facts, text);
    if (!profiles::is_path(item.type))
        return;
    int followed = 0;
    for (std::size_t end = 0; end < text.size() && followed < most_known_links;) {
        end = std::min(text.find('/', end + 1), text.size());
        const auto found = facts.paths.find(std::string_view(text).substr(0, end));
        if (found == facts.paths.end() || (end == text.size() && item.type == ValueType::link))
            continue;
        text = profiles::normalise(item.type, found->second + text.substr(end)).text;
        end = 0;
        ++followed;
    }
}

void add_needs(Facts& facts, const config::Tree& entry) {
    for (const auto& lower :
         entry.kind == config::Tree::Kind::list ? entry.as_list() : std::span(&entry, 1)) {
        auto need = DeclaredNeed::parse(entry.key, lower.as_text());
        if (!need)
            throw InputError(lower.span, fmt::format("'{}' is not NAME[:promoted] [anywhere]", lower.text));
        facts.needs.push_back(std::move(*need));
    }
}

void add_fact(Facts& facts, std::string_view table, const config::Tree& entry) {
    if (table == "hosts") {
        facts.hosts[lower(entry.key)] = normal(ValueType::address, entry.as_text(), entry.span);
    } else if (table == "values") {
        facts.values[entry.key] = entry.as_text();
    } else if (table == "needs") {
        add_needs(facts, entry);
    } else if (table == "versions") {
        try {
            facts.versions.set(entry.key, entry.as_text());
        } catch (const std::invalid_argument& error) {
            throw InputError(entry.span, error.what());
        }
    } else {
        facts.paths[normal(ValueType::device, entry.key, entry.key_span)] = normal(
            ValueType::device, (table == "drbd" ? "/dev/drbd/by-res/" : "") + entry.as_text(), entry.span);
    }
}

} // namespace

std::optional<DeclaredNeed> DeclaredNeed::parse(std::string_view upper, std::string_view lower) {
    const auto words = split(lower);
    if (words.empty() || words.size() > 2 || (words.size() == 2 && words[1] != "anywhere"))
        return std::nullopt;
    const auto colon = words[0].rfind(':');
    const bool promoted = colon != npos && schema::promotion_role(words[0].substr(colon + 1)) == "Promoted";
    return DeclaredNeed{std::string(upper), std::string(words[0].substr(0, promoted ? colon : npos)),
                        promoted, words.size() == 1};
}

void Facts::resolve(profiles::Instance& instance) const {
    if (paths.empty() && hosts.empty())
        return;
    for (auto& key : instance.keys)
        for (auto& part : key.parts)
            resolve_item(*this, part);
    for (auto& provision : instance.provisions)
        resolve_item(*this, provision.value);
    for (auto& need : instance.needs) {
        resolve_item(*this, need.value);
        resolve_host(*this, need.via);
    }
}

Facts read_facts(const Source& source) {
    const auto root = config::parse_toml(source);
    root.check_version();
    root.allow_only("version nodes drbd paths hosts values versions needs");
    Facts facts;
    for (const auto& section : root.children) {
        if (section.key == "nodes")
            facts.nodes = section.as_texts();
        else if (section.key != "version")
            for (const auto& entry : section.as_table())
                add_fact(facts, section.key, entry);
    }
    return facts;
}

} // namespace ocfkit::lint
