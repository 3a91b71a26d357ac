#include "reader.hpp"

namespace ocfkit::config::cib {

std::vector<Setting> Reader::plain_settings(Element parent, std::string_view name) {
    std::vector<Setting> all;
    for (auto& set : sets(parent, name))
        draft_.flatten(std::move(set), all);
    return all;
}

void Reader::read_alert(Element element) {
    const auto receiver = [this](Element part, const char* target) {
        return Alert::Receiver{part.attribute("id").value(),
                               {target, part.attribute(target).value(), document_.span(part)},
                               plain_settings(part, "instance_attributes"),
                               plain_settings(part, "meta_attributes")};
    };
    Alert alert{receiver(element, "path")};
    for (const auto recipient : element.children("recipient"))
        alert.recipients.push_back(receiver(recipient, "value"));
    if (const auto filter = element.child("select"))
        draft_.note_alert_filter(document_.span(filter));
    cluster_.particulars.alerts.push_back(std::move(alert));
}

} // namespace ocfkit::config::cib
