#include <ocfkit/profiles/sameness.hpp>

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>

namespace ocfkit::profiles {
namespace {

constexpr std::string_view between_parts = " + ";

std::vector<std::string> names_of(const Item& item, const Resolver& resolve) {
    auto names = resolve && is_path(item.type) ? resolve(item) : std::vector<std::string>();
    names.insert(names.begin(), item.text);
    return names;
}

void append_part(std::string& text, bool is_first, std::string_view part) {
    text.append(is_first ? " " : between_parts).append(part);
}

/// The key under every mix of its parts' names.
std::vector<std::string> spellings(const std::string& kind, const std::vector<Item>& parts,
                                   const Resolver& resolve) {
    std::vector<std::string> texts{kind};
    for (const auto& part : parts) {
        std::vector<std::string> longer;
        for (const auto& name : names_of(part, resolve))
            for (const auto& text : texts)
                append_part(longer.emplace_back(text), &part == parts.data(), name);
        texts = std::move(longer);
    }
    return texts;
}

} // namespace

std::string key_text(const Key& key, const Resolver& resolve) {
    auto text = key.kind;
    for (const auto& part : key.parts)
        append_part(text, &part == key.parts.data(), resolve ? names_of(part, resolve).back() : part.text);
    return text;
}

Sameness compare(const Key& left, const Key& right) {
    if (left.declared == nullptr || right.declared == nullptr || left.qualifier.empty() ||
        right.qualifier.empty())
        return Sameness::same;
    const bool agree = left.qualifier == right.qualifier;
    if (left.declared->numbers || right.declared->numbers)
        return agree ? Sameness::distinct : Sameness::same;
    if (agree)
        return Sameness::same;
    return left.declared->same_node || right.declared->same_node ? Sameness::same_unless_on_one_node
                                                                 : Sameness::distinct;
}

std::vector<LockKey> lock_keys(const Instance& instance, const Resolver& resolve) {
    std::vector<LockKey> keys;
    for (const auto& key : instance.keys)
        for (auto& text : spellings(key.kind, key.parts, resolve))
            keys.push_back({std::move(text)});
    for (const auto& [declared, parts] : instance.excluded)
        for (auto& text : spellings(declared->kind, parts, resolve))
            keys.push_back({std::move(text), declared->subtree, declared->shared});
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

bool conflict(const LockKey& left, const LockKey& right) {
    if (left.shared && right.shared)
        return false;
    return left.text == right.text || (left.subtree && path_contains(left.text, right.text)) ||
           (right.subtree && path_contains(right.text, left.text));
}

std::string default_instance_name(const Agent& agent, std::span<const Argument> arguments,
                                  const Resolver& resolve) {
    const auto instance = instantiate(agent, arguments, {schema::instance_placeholder});
    const auto& key = instance.keys.front();
    // A device's number, and what its links lead to, change when it is activated.
    const bool has_device = std::ranges::find(key.parts, ValueType::device, &Item::type) != key.parts.end();
    auto seed = key_text(key, has_device ? Resolver() : resolve);
    if (!key.qualifier.empty())
        append_part(seed, false, key.qualifier);
    // Where the identity is made from the name, the required parameters are all that can tell instances
    // apart.
    if (seed.find(schema::instance_placeholder) != std::string::npos && agent.metadata)
        for (const auto& parameter : agent.metadata->parameters)
            if (const auto given = std::ranges::find(arguments, parameter.name, &Argument::name);
                given != arguments.end() && agent.is_required(parameter) && !agent.is_secret(parameter.name))
                append_part(seed, false, normalise(agent.type_of(parameter.name), given->value).text);
    return agent.name.substr(agent.name.rfind(':') + 1) + "-" + digest(seed).substr(4);
}

} // namespace ocfkit::profiles
