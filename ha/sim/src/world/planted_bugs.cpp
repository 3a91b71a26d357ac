#include "world/planted_bugs.hpp"

#include <algorithm>

namespace ocfkit::ha::sim {

std::shared_ptr<const View> with_fencing_skipped(const View& view, std::string_view observer) {
    auto forged = std::make_shared<View>(view);
    for (auto& [node, stored] : forged->sessions)
        if (node != observer && stored.value->state == Session::State::ended) {
            auto session = *stored.value;
            session.state = Session::State::closed;
            stored.value = std::make_shared<const Session>(session);
        }
    return forged;
}

std::shared_ptr<const DeployedResource>
at_other_end_of_stack(const Truth& truth, const Host& host,
                      const std::shared_ptr<const DeployedResource>& resource) {
    const auto definition = truth.definition_of(*resource);
    const auto& resources = definition.deployment->resources;
    const auto& stack = definition.service().resources;
    const auto found =
        std::ranges::find(stack, resource->id, [&](std::size_t at) { return resources[at].id; });
    const auto& other = resources[stack.rbegin()[found - stack.begin()]];
    const auto is_on_other = [&](const auto& action) { return action->resource->id == other.id; };
    return {resource, std::ranges::any_of(host.actions, is_on_other) ? resource.get() : &other};
}

} // namespace ocfkit::ha::sim
