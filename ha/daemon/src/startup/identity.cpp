#include "startup/identity.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <sys/utsname.h>

namespace ocfkit::ha {
namespace {

std::string host_name() {
    utsname host{};
    ::uname(&host);
    return host.nodename;
}

std::string folder_id(const StateFile& file, Log& log) {
    try {
        if (const auto fields = file.read(1); fields && !fields->empty())
            return fields->front();
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, so it is made anew", error.what()));
    }
    auto id = random_id();
    try {
        file.write({id});
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, so after the next boot this node counts as another host", error.what()));
    }
    return id;
}

} // namespace

bool Identity::is_listed_in(const Deployment& deployment) const {
    return std::ranges::count(deployment.nodes, node, &NodeSettings::name) > 0;
}

std::optional<std::string> Identity::mismatch(const Deployment& deployment) const {
    std::vector<std::string> listed(deployment.nodes.size());
    std::ranges::transform(deployment.nodes, listed.begin(), &NodeSettings::name);
    if (is_alone && listed.size() > 1)
        return fmt::format(
            "it lists the nodes {}, and several nodes need a shared store. Give --etcd URL, or "
            "remove 'nodes' from [cluster] to run all on this host",
            enumerate(listed));
    if (is_listed_in(deployment) || (is_alone && listed.empty()))
        return std::nullopt;
    if (listed.empty())
        return fmt::format(
            "it lists no nodes, which a cluster on etcd needs. Write nodes = [\"{}\", ...] under "
            "[cluster]",
            node);
    return fmt::format(
        "it lists {}, and not this node, {}. Add it to 'nodes' under [cluster], or give --node NAME",
        enumerate(listed), node);
}

Identity identify(const DaemonSettings& settings, const Deployment& deployment, const std::string& earlier) {
    const bool is_alone = !settings.store.etcd;
    if (!settings.node.empty())
        return {settings.node, is_alone};
    if (is_alone && deployment.nodes.size() == 1)
        return {deployment.nodes.front().name, is_alone};
    // A host that was renamed must not wait for its former self to be fenced.
    if (is_alone && !earlier.empty())
        return {earlier, is_alone};
    const Identity whole{host_name(), is_alone};
    const Identity without_domain{whole.node.substr(0, whole.node.find('.')), is_alone};
    return !whole.is_listed_in(deployment) && without_domain.is_listed_in(deployment) ? without_domain
                                                                                      : whole;
}

// A copy of the folder on another machine, or at another path, is another host.
std::string host_id(const StateFolder& state, Log& log) {
    return digest(folder_id(state.host(), log) + first_bytes("/etc/machine-id", 64) + host_name() +
                  state.path());
}

} // namespace ocfkit::ha
