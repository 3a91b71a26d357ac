#include "reader.hpp"

#include "syntax/expression.hpp"
#include "syntax/vocabulary.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::crm {
namespace {

enum class Suffix : std::uint8_t { role, action };

/// RESOURCE[:SUFFIX] as a set of one. A number as the suffix names one copy of a clone.
struct Member {
    Reference name;
    std::string suffix;

    Member(std::string_view text, Span span) : name{std::string(text.substr(0, text.find(':'))), span} {
        if (name.id.size() < text.size())
            suffix = text.substr(name.id.size() + 1);
    }

    [[nodiscard]] bool is_one_copy() const { return parse_integer(suffix).has_value(); }

    void qualify(ResourceSet& set, Suffix kind, Words& words) const {
        if (suffix.empty() || is_one_copy())
            return;
        words.subjects = {name.id};
        if (kind == Suffix::role)
            set.role = words.role(suffix);
        else
            set.action = static_cast<Action>(words.choice("action", suffix, action_names).value_or(0));
    }
};

/// `a b ( c d ) [ e f ] g:Promoted`. Brackets and each change of suffix begin a new set.
class SetReader {
public:
    SetReader(Words& words, Suffix kind) : words_(words), kind_(kind) {}

    std::vector<ResourceSet> read(std::string_view until = {}) {
        while (!words_.empty() && (until.empty() || words_.peek() != until)) {
            const auto& word = words_.take("");
            std::string_view text = word.text;
            if (text.starts_with('(') || text.starts_with('[')) {
                open(text[0], word.span);
                text.remove_prefix(1);
            }
            const bool closes = text.ends_with(')') || text.ends_with(']');
            read_inside(text.substr(0, text.size() - (closes ? 1 : 0)), word.span);
            if (closes)
                close(text.back(), word.span);
        }
        if (closer_ != 0)
            words_.refuse(fmt::format("expected '{}'", closer_));
        save();
        if (sets_.empty())
            words_.refuse("expected a resource");
        return std::move(sets_);
    }

private:
    void open(char bracket, Span where) {
        if (closer_ != 0)
            throw Refusal(where, "sets cannot nest");
        save();
        closer_ = bracket == '(' ? ')' : ']';
        sequential_ = false;
        bracketed_ = true;
        require_all_ = bracket == '(';
    }

    void close(char bracket, Span where) {
        if (std::exchange(closer_, 0) != bracket)
            throw Refusal(where, fmt::format("this '{}' closes nothing", bracket));
        save();
        sequential_ = require_all_ = true;
        bracketed_ = false;
    }

    void read_inside(std::string_view text, Span where) {
        if (text.empty() || text == "_rsc_set_")
            return;
        if (const auto equals = text.find('='); equals != std::string_view::npos) {
            const auto name = text.substr(0, equals);
            if (const auto option =
                    words_.choice("the option", name, "sequential require-all", ParseIssue::Kind::name))
                (*option == 0 ? sequential_ : require_all_) = words_.flag(name, text.substr(equals + 1));
            return;
        }
        const Member member(text, where);
        if (!same_ignoring_case(member.suffix, suffix_))
            save();
        suffix_ = member.suffix;
        member.qualify(set_, kind_, words_);
        set_.members.push_back(member.name);
    }

    void save() {
        set_.sequential = sequential_;
        set_.sequential_implied = !bracketed_;
        set_.require_all = require_all_;
        if (!set_.members.empty())
            sets_.push_back(std::exchange(set_, {}));
    }

    Words& words_;
    Suffix kind_;
    std::vector<ResourceSet> sets_;
    ResourceSet set_;
    std::string suffix_;
    char closer_ = 0;
    bool bracketed_ = false;
    bool sequential_ = true;
    bool require_all_ = true;
};

/// Two lone words make a plain constraint; anything else is sets. False if it binds one copy of a clone.
bool read_members(Words& words, Constraint& constraint, Suffix kind) {
    const auto rest = words.rest();
    constraint.plain =
        rest.size() == 2 && std::ranges::none_of(rest, [](const Word& word) {
            return word.text.find_first_of("()[]=") != std::string::npos || word.text == "_rsc_set_";
        });
    if (!constraint.plain) {
        constraint.sets = SetReader(words, kind).read();
        return true;
    }
    const Member first(rest[0].text, rest[0].span);
    const Member second(rest[1].text, rest[1].span);
    constraint.sets = {{.members = {first.name}}, {.members = {second.name}}};
    first.qualify(constraint.sets[0], kind, words);
    second.qualify(constraint.sets[1], kind, words);
    if (kind == Suffix::action && second.suffix.empty()) {
        constraint.sets[1].action = constraint.sets[0].action;
        constraint.sets[1].action_implied = true;
    }
    return !first.is_one_copy() && !second.is_one_copy();
}

void read_score(Words& words, Preference& preference, const std::string& score) {
    if (parse_score(score))
        preference.score = words.score(score);
    else
        preference.score_attribute = score;
    words.take("");
}

bool at_role(const Words& words) {
    return words.peek().starts_with("role=") || words.peek().starts_with("$role=");
}

} // namespace

std::optional<std::string> score_word(std::string_view word) {
    if (word.size() < 2 || word.find(':') != word.size() - 1)
        return std::nullopt;
    word.remove_suffix(1);
    if (place_among(word, "inf +inf mandatory"))
        return "INFINITY";
    return std::string(same_ignoring_case(word, "-inf")       ? "-INFINITY"
                       : same_ignoring_case(word, "advisory") ? "0"
                                                              : word);
}

Constraint Reader::begin_constraint(Words& words) const {
    draft_.budget.spend(words.rest().size(), words.span);
    return {.id = words.take_name("the constraint's id").text,
            .span = words.span,
            .dialect = is_editable_ ? Dialect::crm : Dialect::none};
}

bool Reader::is_in_time(const Constraint& constraint) {
    if (is_incomplete_ || (is_lone_command_ && !draft_.names_exist(constraint)))
        return false;
    const auto& id = constraint.id;
    const bool replaces = origin_ == Origin::loaded && own_ids_.insert(id).second;
    if (constraint_ids_.insert(id).second || holds_unknown(id) || !draft_.has_constraint(id, constraint.span))
        return true;
    if (!replaces)
        throw Refusal(constraint.span, fmt::format("the id '{}' is used twice", id), true);
    return draft_.remove_other(id, constraint.span);
}

void Reader::read_order(Words& words) {
    Order order{begin_constraint(words)};
    if (const auto strength = score_word(words.peek())) {
        const auto score = parse_score(*strength);
        order.kind =
            score ? (*score == 0 ? OrderKind::optional : OrderKind::mandatory)
                  : static_cast<OrderKind>(words.choice("kind", *strength, order_kind_names).value_or(0));
        words.take("");
    }
    const auto* symmetrical = words.take_last("symmetrical");
    order.symmetrical = symmetrical != nullptr ? words.flag("symmetrical", symmetrical->value())
                                               : order.kind != OrderKind::serialize;
    if (!read_members(words, order, Suffix::action))
        order.kind = OrderKind::optional;
    if (is_in_time(order))
        cluster_.orders.push_back(std::move(order));
}

void Reader::read_colocation(Words& words) {
    Colocation colocation{begin_constraint(words)};
    const auto score = score_word(words.peek());
    if (!score)
        words.refuse("expected a score, such as 'inf:'");
    colocation.score = words.score(*score);
    words.take("");
    if (const auto* attribute = words.take_last("node-attribute"))
        colocation.node_attribute = attribute->value();
    if (!read_members(words, colocation, Suffix::role)) {
        colocation.score = 0;
        draft_.note_constraint_option("rsc-instance", "", colocation.span);
    }
    if (is_in_time(colocation))
        cluster_.colocations.push_back(std::move(colocation));
}

void Reader::read_ticket(Words& words) {
    auto ticket = begin_constraint(words);
    words.take_name("a ticket");
    words.take_last("loss-policy");
    read_members(words, ticket, Suffix::role);
    if (is_in_time(ticket))
        cluster_.tickets.push_back(std::move(ticket));
}

void Reader::read_location(Words& words) {
    Location location{begin_constraint(words)};
    if (const auto target = words.peek();
        target.size() > 2 && target.starts_with('/') && target.ends_with('/')) {
        location.pattern = target.substr(1, target.size() - 2);
        words.take("");
    } else if (words.accept("{")) {
        location.plain = false;
        location.sets = SetReader(words, Suffix::role).read("}");
        words.take("'}'");
    } else {
        location.sets = {{.members = {words.take_name("a resource").reference()}}};
        words.subjects = {location.sets[0].members[0].id};
    }
    auto role = Role::any;
    for (const auto& option : words.take_pairs()) {
        const auto name = option.name.substr(option.name.starts_with('$') ? 1 : 0);
        if (const auto known =
                words.choice("the option", name, "role resource-discovery", ParseIssue::Kind::name);
            known == 0U)
            role = words.role(option.value);
        else if (known)
            location.discovery = static_cast<Location::Discovery>(
                words.choice(name, option.value, discovery_names).value_or(0));
    }
    if (const auto score = score_word(words.peek())) {
        auto& preference = location.preferences.emplace_back();
        read_score(words, preference, *score);
        preference.node = words.take_name("a node").text;
        preference.role = at_role(words) ? words.role(words.take("").value()) : role;
    }
    while (words.accept("rule"))
        location.preferences.push_back(read_rule(words, role));
    if (location.preferences.empty())
        words.refuse("expected SCORE: NODE, or a rule");
    words.expect_end();
    if (is_in_time(location))
        cluster_.locations.push_back(std::move(location));
}

/// [$id=ID] [$role=ROLE] [SCORE:] EXPRESSION, or $id-ref=ID
Preference Reader::read_rule(Words& words, Role role) {
    Preference preference{.score = infinity};
    if (words.peek().starts_with("$id-ref=")) {
        const auto& use = words.take("");
        const auto* shared = look_up(named_rules_, use.value(), use);
        preference = shared != nullptr
                         ? *shared
                         : Preference{.rule = Rule{.kind = Rule::Kind::unknowable, .span = use.span}};
    } else {
        const std::string id(words.peek().starts_with("$id=") ? words.take("").value() : "");
        if (at_role(words))
            preference.role = words.role(words.take("").value());
        if (const auto score = score_word(words.peek()))
            read_score(words, preference, *score);
        preference.rule = read_expression(words);
        if (!id.empty())
            named_rules_[id] = preference;
    }
    draft_.budget.spend(preference.rule ? weight_of(*preference.rule) : 0, words.span);
    if (preference.role == Role::any)
        preference.role = role;
    return preference;
}

} // namespace ocfkit::config::crm
