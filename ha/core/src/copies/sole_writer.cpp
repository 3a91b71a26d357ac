// What a fence-peer handler decides. It writes the record itself, so that frozen I/O never waits for an
// election.
//
// Every change of the record, the master's too, has the record's revision as a precondition. So of two nodes
// that ask at once, and of a handler and a master that hands the role over, one sees what the other wrote.

#include <ocfkit/ha/copies.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ocfkit::ha {
namespace {

/// The node on which the master has the service, if that is another. It is then not promoted here by right.
const std::string* other_holder(const View& view, const std::string& service, const std::string& node) {
    const auto& manager_status = view.manager_status.value;
    if (!manager_status || manager_status->disarm)
        return nullptr;
    const auto found = manager_status->services.find(service);
    return found != manager_status->services.end() && found->second.node != node ? &found->second.node
                                                                                 : nullptr;
}

void leave_others_behind(CopyRecord& record, const std::string& node) {
    record.source = node;
    record.copies[node] = {.run = record.copies[node].run};
    for (auto& [other, copy] : record.copies) {
        if (other == node)
            continue;
        // What the copies have answered so far may be from before the link was lost.
        copy.asked = 0;
        if (!std::exchange(copy.is_behind, true)) {
            copy.reason = fmt::format("{} lost the connection to it, and went on alone", node);
            copy.is_news = true;
        }
    }
}

} // namespace

SoleWriterAnswer ask_to_write_alone(const View& view, std::string_view name, const std::string& node) {
    auto records = view.copies.value ? *view.copies.value : CopyRecords{};
    const auto found = std::ranges::find_if(records.services, [&](const auto& entry) {
        return std::ranges::count(entry.second.names, name) > 0;
    });
    if (found == records.services.end())
        return {{}, fmt::format("no promotable service of this cluster has {}", name)};
    auto& [service, record] = *found;
    if (record.is_behind(node))
        return {{},
                fmt::format("the copy of {} on {} is behind, and {} has the latest writes", service, node,
                            record.source)};

    Transaction transaction{{{{Key::Kind::copies}, view.copies.revision}}};
    if (record.source != node) {
        if (const auto* holder = other_holder(view, service, node))
            return {{}, fmt::format("{} belongs on {}", service, *holder)};
        transaction.preconditions.push_back({{Key::Kind::manager_status}, view.manager_status.revision});
    }
    auto text = fmt::format("the copy of {} on {} goes on alone, and the others are behind", service, node);
    leave_others_behind(record, node);
    transaction.writes.push_back(
        {{Key::Kind::copies}, std::make_shared<const CopyRecords>(std::move(records))});
    return {std::move(transaction), std::move(text)};
}

} // namespace ocfkit::ha
