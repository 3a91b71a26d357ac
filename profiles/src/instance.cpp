#include <ocfkit/profiles/instance.hpp>

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <stdexcept>

namespace ocfkit::profiles {
namespace {

using Items = std::vector<Item>;

void check_count(std::size_t count) {
    if (count > most_items)
        throw std::length_error(fmt::format("its lists make more than the limit of {} items", most_items));
}

bool is_storage_or_network(const Provides& provides) {
    return is_one_of(provides.kind, "path address link on-link-route");
}

/// The values of one instance, and the statements that follow from them.
class Evaluation {
public:
    Evaluation(const Agent& agent, std::span<const Argument> arguments, const Surroundings& surroundings)
        : agent_(agent), arguments_(arguments), instance_name_(surroundings.instance_name),
          values_(std::max(agent.profile.names.size(), fencing_slot + 1)) {
        values_[instance_slot].push_back({std::string(instance_name_)});
        if (surroundings.fencing)
            values_[fencing_slot].push_back({"true"});
        for (const auto& definition : agent.profile.definitions)
            if (values_[definition.slot].empty() && holds(definition.condition))
                define(definition);
    }

    [[nodiscard]] Instance instance() const {
        const auto& profile = agent_.profile;
        Instance result{.clone_limits = applicable(profile.clone_limits),
                        .clone_options = applicable(profile.clone_options),
                        .cautions = applicable(profile.cautions),
                        .allows_multi_primary = !applicable(profile.multi_primary).empty()};
        for (const auto& identity : profile.identities)
            if (holds(identity.condition))
                add_keys(identity, result.keys);
        if (result.keys.empty())
            result.keys = keys_from_metadata();
        for (const auto& exclusion : profile.exclusions)
            if (holds(exclusion.condition))
                for (auto& parts : combinations(exclusion.parts))
                    result.excluded.push_back({&exclusion, std::move(parts)});
        for (const auto& provides : profile.provides)
            for (const auto& item : items_of(provides))
                result.provisions.push_back({&provides, item, first(provides.alias)});
        for (const auto& needs : profile.needs)
            for (const auto& item : items_of(needs))
                if (!needs.via || !values_[*needs.via].empty())
                    result.needs.push_back({&needs, item, first(needs.via)});
        if (const auto tests = applicable(profile.sync_tests); !tests.empty())
            result.sync_test = fill_in(*tests.front());
        result.stage = profile.stage.value_or(
            std::ranges::any_of(profile.provides, is_storage_or_network) ? Stage::base : Stage::server);
        return result;
    }

private:
    /// With the first item of each value, and nothing for one that is not set.
    [[nodiscard]] std::string fill_in(const Template& text) const {
        Items parts;
        for (const auto slot : text.slots)
            parts.push_back({values_[slot].empty() ? "" : values_[slot].front().as_written()});
        return fill(text, parts).text;
    }

    [[nodiscard]] FilledSyncTest fill_in(const SyncTest& test) const {
        FilledSyncTest filled{&test, test.name ? fill_in(*test.name) : ""};
        for (const auto* command : applicable(test.commands)) {
            auto& words = filled.commands.emplace_back(FilledSyncTest::Command{{}, command->may_fail}).words;
            for (const auto& word : command->words)
                words.push_back(fill_in(word));
        }
        return filled;
    }

    [[nodiscard]] bool holds(const Condition& condition) const {
        const auto is_set = [this](Slot slot) { return !values_[slot].empty(); };
        return std::ranges::all_of(condition.all_set, is_set) &&
               std::ranges::none_of(condition.none_set, is_set);
    }

    template <class Statement>
    [[nodiscard]] std::vector<const Statement*> applicable(const std::vector<Statement>& statements) const {
        std::vector<const Statement*> found;
        for (const auto& statement : statements)
            if (holds(statement.condition))
                found.push_back(&statement);
        return found;
    }

    [[nodiscard]] std::span<const Item> items_of(const Relation& relation) const {
        static const Item valueless;
        if (!holds(relation.condition))
            return {};
        return relation.value ? std::span(values_[*relation.value]) : std::span(&valueless, 1);
    }

    [[nodiscard]] std::string first(std::optional<Slot> slot) const {
        return slot && !values_[*slot].empty() ? values_[*slot].front().text : std::string();
    }

    [[nodiscard]] std::string_view given(std::string_view name) const {
        const auto found = std::ranges::find(arguments_, name, &Argument::name);
        return found != arguments_.end() ? found->value : std::string_view();
    }

    [[nodiscard]] std::string given_or_default(std::string_view name) const {
        if (const auto value = given(name); !value.empty())
            return std::string(value);
        const auto* declared = agent_.metadata ? agent_.metadata->parameter(name) : nullptr;
        return declared != nullptr
                   ? replace_all(declared->default_value, schema::instance_placeholder, instance_name_)
                   : std::string();
    }

    void define(const Definition& definition) {
        if (definition.is_parameter && (!definition.text || !given(definition.name).empty())) {
            add_items(definition,
                      {given_or_default(definition.name), {}, ValueType::string, definition.name});
        } else if (definition.text) {
            const auto& text = *definition.text;
            if (text.slots.size() == 1 && text.pieces[0].empty() && text.pieces[1].empty() &&
                text.slots[0] != definition.slot)
                for (const auto& item : values_[text.slots[0]])
                    add_matches(definition, item);
            else
                for (const auto& parts : combinations(text.slots))
                    add_matches(definition, fill(text, parts));
        }
    }

    static Item fill(const Template& text, const Items& parts) {
        Item filled{text.pieces[0]};
        for (std::size_t at = 0; at < parts.size(); ++at) {
            filled.text.append(parts[at].text).append(text.pieces[at + 1]);
            if (filled.parameter.empty())
                filled.parameter = parts[at].parameter;
        }
        return filled;
    }

    void add_matches(const Definition& definition, const Item& source) {
        if (definition.match)
            for (auto& found : definition.match->find_all(source.text))
                add_items(definition, {std::move(found), {}, ValueType::string, source.parameter});
        else if (definition.is_parameter || definition.choices.empty() ||
                 is_one_of(source.text, definition.choices))
            add_items(definition, source);
    }

    void add_items(const Definition& definition, const Item& source) {
        const auto type = definition.type           ? *definition.type
                          : definition.is_parameter ? agent_.type_of(definition.name)
                                                    : source.type;
        auto& items = values_[definition.slot];
        const auto add = [&](std::string_view text) {
            auto normal = normalise(type, text);
            if (text.empty() || normal.text.empty() || (definition.lenient && !normal.valid))
                return;
            const auto written = is_path(type) && text != normal.text ? text : std::string_view();
            items.push_back({std::move(normal.text), std::string(written), type, source.parameter});
            check_count(items.size());
        };
        if (definition.separators.empty())
            add(source.as_written());
        else
            std::ranges::for_each(split(source.as_written(), definition.separators), add);
    }

    /// Every way to take one item from each value. None if a value is unset.
    [[nodiscard]] std::vector<Items> combinations(const std::vector<Slot>& slots) const {
        std::size_t count = 1;
        for (const auto slot : slots)
            check_count(count *= values_[slot].size());
        std::vector<Items> all(count);
        for (std::size_t index = 0; index < count; ++index) {
            auto rest = index;
            for (const auto slot : slots) {
                all[index].push_back(values_[slot][rest % values_[slot].size()]);
                rest /= values_[slot].size();
            }
        }
        return all;
    }

    void add_keys(const Identity& identity, std::vector<Key>& keys) const {
        for (auto& parts : combinations(identity.parts)) {
            for (const auto slot : identity.optional_parts)
                if (!values_[slot].empty())
                    parts.push_back(values_[slot].front());
            if (!identity.numbers) {
                keys.push_back({&identity, identity.kind, std::move(parts), first(identity.distinct_by)});
                continue;
            }
            auto number = parse_integer(parts[0].text);
            for (const auto& numbered : values_[*identity.numbers]) {
                if (number && *number < INT64_MAX)
                    parts[0].text = std::to_string((*number)++);
                keys.push_back({&identity, identity.kind, parts, numbered.text});
                check_count(keys.size());
            }
        }
    }

    /// The non-empty values of `names`. Secrets stay out, unless nothing else tells instances apart.
    [[nodiscard]] Items named_parts(const std::vector<std::string_view>& names) const {
        Items plain;
        Items secret;
        for (const auto name : names) {
            const auto value = given_or_default(name);
            const auto text = value.empty() ? value : normalise(agent_.type_of(name), value).text;
            if (!text.empty())
                (agent_.is_secret(name) ? secret : plain)
                    .push_back({fmt::format("{}={}", name, text), {}, ValueType::string, name});
        }
        return plain.empty() ? secret : plain;
    }

    [[nodiscard]] std::vector<Key> keys_from_metadata() const {
        std::map<std::string_view, std::vector<std::string_view>> groups;
        std::vector<std::string_view> unique;
        std::vector<std::string_view> all;
        if (agent_.metadata)
            for (const auto& parameter : agent_.metadata->parameters) {
                if (!parameter.unique_group.empty())
                    groups[parameter.unique_group].emplace_back(parameter.name);
                if (parameter.unique)
                    unique.emplace_back(parameter.name);
                all.emplace_back(parameter.name);
            }
        std::vector<Key> keys;
        for (const auto& [group, names] : groups)
            if (auto parts = named_parts(names); !parts.empty())
                keys.push_back({nullptr, agent_.name, std::move(parts)});
        if (!keys.empty())
            return keys;
        if (auto parts = named_parts(unique); !parts.empty())
            return {{nullptr, agent_.name, std::move(parts)}};

        for (const auto& argument : arguments_)
            if (!schema::is_reserved_parameter(argument.name))
                all.push_back(argument.name);
        std::ranges::sort(all);
        all.erase(std::unique(all.begin(), all.end()), all.end());
        return {{nullptr, agent_.name, named_parts(all)}};
    }

    const Agent& agent_;
    std::span<const Argument> arguments_;
    std::string_view instance_name_;
    std::vector<Items> values_;
};

} // namespace

Instance instantiate(const Agent& agent, std::span<const Argument> arguments,
                     const Surroundings& surroundings) {
    return Evaluation(agent, arguments, surroundings).instance();
}

} // namespace ocfkit::profiles
