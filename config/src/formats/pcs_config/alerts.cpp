#include "sections.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>

namespace ocfkit::config::pcs_config {

/// pcs 0.11.8 and later print a path, a value and each option on a line of its own.
void Reader::read_alerts() {
    auto& alerts = cluster_.particulars.alerts;
    Alert::Receiver* receiver = nullptr;
    bool is_meta = false;
    while (peek() != nullptr) {
        const auto line = take().span;
        const auto text = line.text();
        const auto label = text.substr(0, text.find_first_of(":="));
        const auto words = words_of(line);
        if (is_one_of(label, "Alert Recipient") && words.size() > 1 &&
            (label == "Alert" || !alerts.empty())) {
            receiver =
                label == "Alert" ? &alerts.emplace_back().own : &alerts.back().recipients.emplace_back();
            *receiver = {words[1].text, {.span = line}};
            if (const auto sign = text.find('='); sign != npos && text.ends_with(')'))
                receiver->target.value = text.substr(sign + 1, text.size() - sign - 2);
        } else if (receiver == nullptr || is_one_of(label, "Description Recipients")) {
            continue;
        } else if (is_one_of(label, "Path Value") && label != text) {
            receiver->target.value = trim(text.substr(label.size() + 1));
        } else if (label == "Select") {
            draft_.note_alert_filter(line);
        } else {
            if (text.substr(label.size()).starts_with(':'))
                is_meta = label.starts_with("Meta");
            std::ranges::move(options_in(words),
                              std::back_inserter(is_meta ? receiver->meta : receiver->parameters));
        }
    }
}

} // namespace ocfkit::config::pcs_config
