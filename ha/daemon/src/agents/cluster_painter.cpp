#include "agents/cluster_painter.hpp"

#include <ocfkit/ha/attributes.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

static_assert(ban_attribute_prefix == ban_prefix);

/// A silent node that ran only copies need not be fenced, so its session stays open.
bool is_online(const View& view, const std::string& node) {
    if (!counts_as_member(view, node))
        return false;
    const auto& decided = view.manager_status.value;
    if (!decided || !decided->nodes.contains(node) ||
        entry_of(view.sessions, node).value->state == Session::State::parked)
        return true;
    const auto state = decided->nodes.at(node);
    return state == NodeState::online || state == NodeState::maintenance;
}

ResourceState reported_state(const View& view, const std::string& node, const DeployedResource& resource) {
    const auto& report = entry_of(view.reports, node).value;
    if (!report || !is_online(view, node))
        return ResourceState::stopped;
    const auto service = report->services.find(resource.service);
    if (service == report->services.end())
        return ResourceState::stopped;
    const auto state = service->second.resources.find(resource.id);
    return state == service->second.resources.end() || state->second == ResourceState::unknown
               ? ResourceState::stopped
               : state->second;
}

std::vector<PlacedResource> placed_resources(const Deployment& deployment, const View& view,
                                             const ClusterPicture& picture) {
    std::vector<PlacedResource> all;
    for (const auto& [name, service] : deployment.services)
        for (const auto at : service.resources) {
            const auto& resource = deployment.resources[at];
            const bool is_single = service.kind == ServiceKind::single;
            const auto* kind = is_single ? "single" : resource.is_promotable ? "promotable" : "clone";
            const auto first = all.size();
            for (const auto& [node, facts] : picture.nodes)
                if (const auto state = reported_state(view, node, resource); state != ResourceState::stopped)
                    all.push_back({name, kind, resource.instance_name(), resource.agent, node,
                                   std::string(name_of(state))});
            all.resize(std::max(all.size(), first + (is_single ? 1 : picture.nodes.size())),
                       {name, kind, resource.instance_name(), resource.agent, "", "stopped"});
        }
    return all;
}

} // namespace

ClusterPicture ClusterPainter::picture_of(const Subject& subject, const View& view) const {
    const auto& snapshot = *subject.snapshot;
    const auto* decided = view.manager_status.value.get();
    ClusterPicture picture{.nodes = {{node_, {}}}, .properties = properties_in(snapshot)};
    for (const auto& settings : subject.configuration->deployment.get()->nodes)
        picture.nodes[settings.name].configured = {settings.attributes.begin(), settings.attributes.end()};
    for (auto& [name, node] : picture.nodes) {
        node.is_member = name == node_ ? subject.is_member : is_online(view, name);
        node.is_master = view.master.value && view.master.value->node == name;
        node.is_in_maintenance = decided != nullptr && decided->maintenance.contains(name);
        node.awaits_fencing = decided != nullptr && has_fence_request(*decided, name);
        if (name == node_)
            continue;
        auto attributes = attributes_in(snapshot, view, name);
        // The daemon of an earlier release has them only in its report.
        if (const auto& report = entry_of(view.reports, name).value;
            report && node.is_member && revision_in(snapshot, std::string(attributes_prefix) + name) == 0)
            attributes.reboot = attributes.forever = report->attributes;
        node.reboot = std::move(attributes.reboot);
        node.forever = std::move(attributes.forever);
    }
    return picture;
}

void ClusterPainter::paint(const std::function<Subject()>& subject, bool with_resources) {
    const std::lock_guard lock(mutex_);
    const auto now = subject();
    if (!now.snapshot || !now.configuration)
        return;
    try {
        const auto view = decoder_.decode(*now.snapshot);
        if (auto picture = picture_of(now, view); picture != picture_) {
            folder_.set_picture(picture);
            picture_ = std::move(picture);
        }
        if (with_resources)
            if (auto resources = placed_resources(*now.configuration->deployment.get(), view, *picture_);
                resources != resources_) {
                folder_.set_resources(resources);
                resources_ = std::move(resources);
            }
        outage_.end("agents see the other nodes again");
    } catch (const std::runtime_error& error) {
        outage_.begin(fmt::format("agents get old answers about the other nodes: {}", error.what()));
    }
}

} // namespace ocfkit::ha
