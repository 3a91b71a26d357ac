// A restore is an `apply` that also brings back what operators had requested. It leaves alone all that says
// where services run, which nodes are members and which copies are current: there only the present is safe.

#include "apply.hpp"

#include <ocfkit/ha/attributes.hpp>
#include <ocfkit/ha/client_events.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

/// What has been requested since the backup stands, so that a restore starts nothing that has been stopped.
class Restorer {
public:
    Restorer(const Connection& connection, const Backup& backup, const Deployment& deployment)
        : entries_(connection.entries()), snapshot_(connection.snapshot()), backup_(backup),
          deployment_(deployment), result_{.manager_status = snapshot_.manager_status()} {}

    Restoration run() {
        restore_requests();
        restore_maintenance();
        restore_node_attributes();
        if (backup_.was_disarmed && !result_.manager_status.disarm)
            result_.notes.emplace_back("the cluster was disarmed, and is not disarmed again");
        // The master's commits have the same two conditions, so none of its rounds sees half of this.
        if (result_.manager_status != snapshot_.manager_status()) {
            const Key key{Key::Kind::manager_status};
            result_.change.add(
                encode({{{key, snapshot_.view.manager_status.revision}},
                        {{key, std::make_shared<const ManagerStatus>(result_.manager_status)}}}));
        }
        if (snapshot_.stored.version == 0) {
            result_.earlier.assign(backup_.configurations.begin(), backup_.configurations.end() - 1);
            result_.events = backup_.events;
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] bool has_node(const std::string& node) const {
        if (!deployment_.nodes.empty())
            return std::ranges::count(deployment_.nodes, node, &NodeSettings::name) > 0;
        return snapshot_.node_names().empty() || !check_node(snapshot_, node);
    }

    void restore_requests() {
        auto& overrides = result_.manager_status.overrides;
        for (const auto& [name, service] : deployment_.services) {
            const auto* saved = find_in(backup_.overrides, name);
            if (const auto* present = find_in(overrides, name)) {
                const auto requested = present->requested;
                if (saved == nullptr || saved->requested != requested)
                    result_.notes.push_back(fmt::format("{} stays {}, as a command has requested since", name,
                                                        name_of(requested)));
                overrides[name] = {requested, service.requested};
                if (requested == service.requested)
                    overrides.erase(name);
            } else if (saved != nullptr && saved->configured == service.requested) {
                overrides[name] = *saved;
                result_.notes.push_back(fmt::format("{} is to be {}, as a command had requested", name,
                                                    name_of(saved->requested)));
            }
        }
    }

    /// A node that has services has been put back to work since, and is not emptied.
    void restore_maintenance() {
        for (const auto& node : backup_.maintenance) {
            if (!has_node(node) || result_.manager_status.maintenance.contains(node))
                continue;
            const auto& report = entry_of(snapshot_.view.reports, node).value;
            const auto is_active = [](const auto& service) { return service.second.is_active; };
            if (report && std::ranges::any_of(report->services, is_active)) {
                result_.notes.push_back(node +
                                        " was in maintenance, and stays out of it, as it has services now");
                continue;
            }
            result_.manager_status.maintenance.insert(node);
            result_.notes.push_back(node + " enters maintenance");
        }
    }

    void restore_node_attributes() {
        AttributesByNode missing;
        for (const auto& [node, values] : backup_.attributes) {
            const auto present = attributes_in(entries_, snapshot_.view, node);
            for (const auto& [name, value] : values) {
                const auto* now =
                    find_in(present.reboot.contains(name) ? present.reboot : present.forever, name);
                if (!has_node(node) || (now != nullptr && *now == value))
                    continue;
                if (now == nullptr)
                    missing[node][name] = value;
                result_.notes.push_back(
                    fmt::format("the attribute {} of {} {}", name, node,
                                now == nullptr ? "is set again" : "keeps its later value"));
            }
        }
        result_.change.add(snapshot_.stored.version == 0 ? restore_attributes(missing)
                                                         : command_attributes(entries_, missing));
    }

    const Store::Snapshot& entries_;
    const ClusterSnapshot& snapshot_;
    const Backup& backup_;
    const Deployment& deployment_;
    Restoration result_;
};

} // namespace

std::variant<std::string, Refusal> Client::backup() {
    const auto& snapshot = connection_->read();
    if (snapshot.stored.version == 0)
        return no_configuration();
    const auto& status = snapshot.manager_status();
    Backup backup{.time = wall_time(),
                  .overrides = status.overrides,
                  .maintenance = status.maintenance,
                  .was_disarmed = status.disarm.has_value(),
                  .attributes = commanded_attributes(connection_->entries()),
                  .events = connection_->history()};
    for (const auto& about : versions_in(connection_->entries()))
        if (auto text = connection_->text_of(about))
            backup.configurations.push_back({about, std::move(*text)});
    return encode(backup);
}

ApplyResult Client::restore(const std::string& file, std::string_view bytes, std::uint64_t least_version,
                            ApplyOptions options) {
    const auto backup = decode_backup(file, bytes);
    const auto& [about, text] = backup.configurations.back();
    const Source source(fmt::format("configuration {} in {}", about.version, file), text);
    options.origin = fmt::format("a restore of {}, from {}", about.version, format_time(backup.time));
    return apply_configuration(*connection_, {.source = source,
                                              .options = options,
                                              .least_version = std::max(least_version, about.version) + 1,
                                              .restoration =
                                                  [&](const Deployment& deployment) {
                                                      return Restorer(*connection_, backup, deployment).run();
                                                  },
                                              .makes_store = true});
}

} // namespace ocfkit::ha::client
