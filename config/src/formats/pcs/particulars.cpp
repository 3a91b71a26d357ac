// The commands that no rule judges. A fault in one is no parse issue.
#include "reader.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

/// NAME=VALUE... [options NAME=VALUE...] [meta NAME=VALUE...]. False if other words follow.
bool describe_receiver(Words& words, std::string_view target, Alert::Receiver& receiver) {
    for (auto& pair : words.take_pairs())
        if (pair.name == target)
            receiver.target = std::move(pair);
        else if (pair.name == "id")
            receiver.id = pair.value;
    while (words.at("options meta")) {
        auto& into = lower(words.take("").text) == "meta" ? receiver.meta : receiver.parameters;
        for (auto& pair : words.take_pairs()) {
            std::erase_if(into, [&](const Setting& old) { return old.name == pair.name; });
            if (!pair.value.empty())
                into.push_back(std::move(pair));
        }
    }
    return words.empty() && receiver.target.span;
}

/// False if it cannot be followed.
bool change_alerts(Words& words, Draft& draft) {
    auto& alerts = draft.cluster.particulars.alerts;
    draft.budget.spend(alerts.size(), words.span);
    const auto find = [&](std::string_view id) {
        return std::ranges::find_if(alerts, [&](const Alert& alert) { return alert.own.id == id; });
    };
    if (words.accept("create")) {
        Alert alert{{"alert"}};
        for (int count = 1; find(alert.own.id) != alerts.end(); ++count) {
            draft.budget.spend(alerts.size() / 16, words.span);
            alert.own.id = fmt::format("alert-{}", count);
        }
        if (!describe_receiver(words, "path", alert.own))
            return false;
        alerts.push_back(std::move(alert));
        return true;
    }
    if (words.accept("remove delete")) {
        while (!words.empty())
            draft.remove_alert(words.take("").text, words.span);
        return true;
    }
    const bool adds = words.accept("recipient");
    if (!words.accept(adds ? "add" : "update") || words.empty())
        return false;
    const auto alert = find(words.take("").text);
    if (alert == alerts.end())
        return false;
    return adds ? describe_receiver(words, "value", alert->recipients.emplace_back())
                : describe_receiver(words, "path", alert->own);
}

} // namespace

void note_particulars(const Call& call, Draft& draft) {
    if (call.operands.size() < 2 || call.option("help") != nullptr)
        return;
    Words words(call.operands, draft);
    const auto where = call.operands.front().span;
    const auto noun = words.take("").text;
    if (words.at("show config status list help"))
        return;
    if (noun == "alert") {
        if (!change_alerts(words, draft))
            draft.note_unmodelled("this form of 'pcs alert', which was not followed", where);
    } else if (noun == "acl") {
        draft.note_unmodelled("access control", where);
    } else if (noun == "booth") {
        draft.note_unmodelled("Booth's tickets", where);
    } else if (words.at("utilization") && call.operands.back().is_pair()) {
        draft.note_utilization(where);
    } else if (is_one_of(noun, "node cluster") && words.at("standby maintenance")) {
        draft.note_unmodelled("a node's standby or maintenance", where);
    }
}

} // namespace ocfkit::config::pcs
