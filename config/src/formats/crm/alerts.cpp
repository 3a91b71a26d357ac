#include "reader.hpp"

#include <algorithm>

namespace ocfkit::config::crm {

/// alert ID PATH [attributes ...] [meta ...] [select ...] [to [{] VALUE [attributes ...] [meta ...] [}]]...
void Reader::read_alert(Words& words) {
    const auto target = [&words](const char* name) {
        const auto& word = words.take("");
        return Setting{name, word.text, word.span, word.span, word.unknown.source != nullptr};
    };
    if (words.rest().size() < 2) {
        draft_.note_unmodelled("an alert without a path", words.span);
        return;
    }
    Alert alert{{words.take("").text, target("path")}};
    auto* receiver = &alert.own;
    while (!words.empty()) {
        const auto where = words.rest().front().span;
        if (words.at("attributes meta")) {
            auto& into = lower(words.take("").text) == "meta" ? receiver->meta : receiver->parameters;
            std::ranges::move(words.take_pairs(), std::back_inserter(into));
        } else if (words.accept("select")) {
            draft_.note_alert_filter(where);
            while (!words.empty() && !words.at("to meta"))
                words.take("");
        } else if (words.accept("to")) {
            words.accept("{");
            if (!words.empty())
                receiver = &alert.recipients.emplace_back(Alert::Receiver{"", target("value")});
        } else if (words.accept("}")) {
            receiver = &alert.own;
        } else if (words.take("").name() != "description") {
            draft_.note_unmodelled("a word of this alert that was not understood", where);
        }
    }
    draft_.remove_alert(alert.own.id, words.span);
    cluster_.particulars.alerts.push_back(std::move(alert));
}

} // namespace ocfkit::config::crm
