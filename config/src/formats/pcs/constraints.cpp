#include "reader.hpp"

#include "syntax/vocabulary.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

/// What pcs compares to find a duplicate: the resources with their roles or actions, and nothing else.
std::string likeness_of(std::string_view kind, const Constraint& constraint) {
    std::string text(kind);
    for (const auto& set : constraint.sets)
        for (const auto& member : set.members)
            text.append(" ")
                .append(member.id)
                .append(1, static_cast<char>('0' + static_cast<int>(set.role)))
                .append(1, static_cast<char>('0' + static_cast<int>(set.action)));
    return text;
}

/// The id that pcs 0.10 and later make up.
std::string usual_set_id(std::string_view kind, const Constraint& constraint) {
    std::string letters;
    for (const auto& set : constraint.sets)
        for (const auto& member : set.members)
            if (letters.size() < 6)
                letters.append({member.id.front(), member.id.back()});
    return fmt::format("{}_set_{}", kind, letters);
}

std::string usual_id(std::string_view kind, const Constraint& constraint, std::string_view strength) {
    return constraint.plain ? fmt::format("{}-{}-{}-{}", kind, constraint.sets[0].members[0].id,
                                          constraint.sets[1].members[0].id, strength)
                            : usual_set_id(kind, constraint);
}

/// [QUALIFIER] RESOURCE
ResourceSet take_side(Words& words, bool is_order, bool is_qualified) {
    const auto qualifier = is_qualified ? words.take("").text : "";
    ResourceSet set{.members = {words.take_name("a resource").reference()}};
    words.subjects.push_back(set.members[0].id);
    if (is_qualified && is_order)
        set.action = static_cast<Action>(words.choice("action", qualifier, action_names).value_or(0));
    else if (is_qualified)
        set.role = words.role(qualifier);
    return set;
}

void apply_set_option(Words& words, ResourceSet& set, const Setting& option) {
    const auto& [name, value, span, value_span, is_unknown] = option;
    set.sequential_implied = set.sequential_implied && name != "sequential";
    if (name == "sequential")
        set.sequential = words.flag(name, value);
    else if (name == "require-all")
        set.require_all = words.flag(name, value);
    else if (name == "action")
        set.action = static_cast<Action>(words.choice(name, value, action_names).value_or(0));
    else if (name == "role")
        set.role = words.role(value);
    else
        words.choice("the option", name, "sequential require-all action role", ParseIssue::Kind::name);
}

void apply_order_option(Words& words, Order& order, const Word& option, std::string& strength) {
    const auto name = option.name();
    if (name == "kind") {
        order.kind = static_cast<OrderKind>(words.choice(name, option.value(), order_kind_names).value_or(0));
        strength = option.value();
    } else if (name == "score") {
        order.kind = words.score(option.value()) == 0 ? OrderKind::optional : OrderKind::mandatory;
        strength = option.value();
    } else if (name == "id") {
        order.id = option.value();
    } else if (order.plain && is_one_of(name, "first-action then-action")) {
        order.sets[name == "first-action" ? 0 : 1].action =
            static_cast<Action>(words.choice("action", option.value(), action_names).value_or(0));
    } else if (name == "require-all") {
        const bool requires_all = words.flag(name, option.value());
        order.sets[0].require_all = order.plain ? requires_all : order.sets[0].require_all;
    } else {
        words.choice("the option", name, "kind score id symmetrical require-all", ParseIssue::Kind::name);
    }
}

} // namespace

void Reader::read_constraint_command(Words& words) {
    if (words.accept("order"))
        read_order(words);
    else if (words.accept("colocation"))
        read_colocation(words);
    else if (words.accept("location"))
        read_location(words);
    else if (words.accept("ticket"))
        read_ticket(words);
    else if (words.accept("remove delete"))
        remove_constraints(words);
    else if (!words.accept("rule"))
        words.refuse("expected order, colocation, location or ticket");
    else if (words.accept("add"))
        add_rule(words);
    else
        cannot_follow(words);
}

void Reader::remove_constraints(Words& words) {
    // An id that is not there is a leftover of an earlier run, unless it is one that only old pcs makes up.
    while (!words.empty())
        if (const auto& id = words.take("").text;
            !draft_.remove_other(id, words.span) && (id.starts_with("pcs_rsc_") || id.ends_with("-rule")))
            cannot_follow(words);
    forget_constraints();
}

void Reader::read_sets(Words& words, Constraint& constraint) {
    constraint.plain = false;
    while (words.accept("set")) {
        auto& set = constraint.sets.emplace_back(ResourceSet{.sequential = true, .sequential_implied = true});
        do {
            if (words.at_pair())
                apply_set_option(words, set, words.take("").setting());
            else
                set.members.push_back(words.take_name("a resource").reference());
        } while (!words.empty() && !words.at("set setoptions"));
        if (set.members.empty())
            words.refuse("expected a resource");
        draft_.budget.spend(set.members.size(), words.span);
    }
    words.accept("setoptions");
}

void Reader::read_order(Words& words) {
    if (words.peek(1) != "then" && words.accept("remove delete")) {
        while (!words.empty()) {
            draft_.budget.spend(cluster_.orders.size(), words.span);
            drop_mentions(cluster_.orders, words.take("").text);
        }
        forget_constraints();
        return;
    }
    Order order{{.span = words.span, .dialect = dialect()}};
    if (words.at("set")) {
        read_sets(words, order);
    } else {
        order.sets.push_back(take_side(words, true, words.peek(1) != "then" && words.peek(2) == "then"));
        if (!words.accept("then"))
            words.refuse("expected 'then'");
        order.sets.push_back(take_side(words, true, words.at(action_names) && words.rest().size() > 1));
    }
    std::string strength = "mandatory";
    std::optional<bool> symmetrical;
    while (!words.empty()) {
        if (words.at("symmetrical nonsymmetrical"))
            symmetrical = words.take("").text == "symmetrical";
        else if (!words.at_pair())
            words.refuse("expected NAME=VALUE");
        else if (const auto& option = words.take(""); option.name() == "symmetrical")
            symmetrical = words.flag("symmetrical", option.value());
        else
            apply_order_option(words, order, option, strength);
    }
    order.symmetrical = symmetrical.value_or(order.kind != OrderKind::serialize);
    const auto parent_of = [&](const ResourceSet& set) {
        const auto id = draft_.find(set.members[0].id);
        return id ? draft_[*id].parent : std::nullopt;
    };
    if (const auto group = parent_of(order.sets[0]); order.plain && group &&
                                                     draft_[*group].kind == Resource::Kind::group &&
                                                     group == parent_of(order.sets[1]))
        refuse(words, "it orders two members of one group");
    else if (accepts(words, order, usual_id("order", order, strength), "order"))
        cluster_.orders.push_back(std::move(order));
}

void Reader::read_colocation(Words& words) {
    if (words.accept("remove delete")) {
        const auto& one = words.take_name("a resource").text;
        const auto& other = words.take_name("a second resource").text;
        draft_.budget.spend(cluster_.colocations.size() / 16, words.span);
        std::erase_if(cluster_.colocations, [&](const Colocation& old) {
            return old.plain && std::minmax(old.sets[0].members[0].id, old.sets[1].members[0].id) ==
                                    std::minmax(one, other);
        });
        forget_constraints();
        return;
    }
    Colocation colocation{{.span = words.span, .dialect = dialect()}};
    if (words.at("set")) {
        read_sets(words, colocation);
    } else if (words.accept("add")) {
        colocation.sets.push_back(take_side(words, false, words.peek(2) == "with"));
        words.accept("with"); // pcs 0.9 does without it
        const auto rest = words.rest();
        colocation.sets.push_back(take_side(
            words, false,
            rest.size() > 1 && !rest[1].is_pair() && !parse_score(rest[1].text) &&
                (!rest[1].unknown ||
                 (!draft_.find(rest[0].text) && (words.at(role_names) || draft_.find(rest[1].text))))));
    } else {
        words.refuse("expected add or set");
    }
    std::string score = words.empty() || words.at_pair() ? "INFINITY" : words.take("").text;
    for (const auto& option : words.take_pairs())
        if (option.name == "score")
            score = option.value;
        else if (option.name == "id")
            colocation.id = option.value;
        else if (option.name == "node-attribute")
            colocation.node_attribute = option.value;
        else if (colocation.plain && is_one_of(option.name, "rsc-role with-rsc-role"))
            colocation.sets[option.name == "rsc-role" ? 0 : 1].role = words.role(option.value);
        else if (words.choice("the option", option.name, "score id node-attribute influence",
                              ParseIssue::Kind::name))
            draft_.note_constraint_option(option.name, option.value, colocation.span);
    words.expect_end();
    colocation.score = words.score(score);
    if (accepts(words, colocation, usual_id("colocation", colocation, score), "colocation"))
        cluster_.colocations.push_back(std::move(colocation));
}

void Reader::read_ticket(Words& words) {
    Constraint ticket{.span = words.span};
    if (words.at("set")) {
        read_sets(words, ticket);
    } else if (words.accept("add")) {
        words.take_name("a ticket");
        ticket.sets.push_back(take_side(words, false, words.rest().size() > 1 && !words.rest()[1].is_pair()));
    } else {
        return;
    }
    const auto options = words.take_pairs();
    if (const auto* id = find_setting(options, "id"))
        ticket.id = id->value;
    if (accepts(words, ticket, "ticket", ""))
        cluster_.tickets.push_back(std::move(ticket));
}

void Reader::index_constraints() {
    constraint_ids_.clear();
    likenesses_.clear();
    const auto index = [this](const auto& constraints, std::string_view kind) {
        draft_.budget.spend(constraints.size(), cluster_.span);
        for (const auto& constraint : constraints) {
            constraint_ids_.insert(constraint.id);
            if (constraint.plain && !kind.empty())
                likenesses_.insert(likeness_of(kind, constraint));
        }
    };
    index(cluster_.orders, "order");
    index(cluster_.colocations, "colocation");
    index(cluster_.locations, "");
    for (const auto& location : cluster_.locations)
        for (const auto& preference : location.preferences)
            likenesses_.insert(fmt::format("location {} {}", target_of(location), preference.node));
    is_indexed_ = true;
}

bool Reader::accepts(Words& words, Constraint& constraint, const std::string& usual_id,
                     std::string_view kind) {
    if (!draft_.names_exist(constraint))
        return false;
    const bool is_forced = call_->option("force") != nullptr || call_->option("autocorrect") != nullptr;
    for (const auto& set : constraint.sets)
        for (const auto& member : set.members) {
            auto top = draft_.find(member.id);
            if (!top) {
                refuse(words, fmt::format("{} is a tag, and pcs takes only resources here", member.id));
                return false;
            }
            while (draft_[*top].parent)
                top = draft_[*top].parent;
            if (!is_forced && draft_[*top].id != member.id && draft_[*top].kind != Resource::Kind::group) {
                words.subjects = {member.id};
                refuse(words,
                       fmt::format("it names {}, and not {}, which holds it", member.id, draft_[*top].id));
                return false;
            }
        }
    if (!is_indexed_)
        index_constraints();
    if (constraint_ids_.contains(constraint.id)) {
        refuse(words, fmt::format("the id '{}' is in use", constraint.id), true);
        return false;
    }
    if (constraint.plain && !kind.empty() && !likenesses_.insert(likeness_of(kind, constraint)).second &&
        !is_forced) {
        refuse(words, "there is such a constraint already, whatever its kind or score", true);
        return false;
    }
    for (int number = 0; constraint.id.empty() || !constraint_ids_.insert(constraint.id).second; ++number) {
        constraint.id = number == 0 ? usual_id : fmt::format("{}-{}", usual_id, number);
        draft_.budget.spend(1, words.span);
    }
    return true;
}

} // namespace ocfkit::config::pcs
