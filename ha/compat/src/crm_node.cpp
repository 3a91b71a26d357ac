#include "cluster.hpp"
#include "tools.hpp"

#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>

namespace ocfkit::ha {

std::string crm_node(std::span<char*> argv) {
    static constexpr auto options = std::to_array<CallOption>({{"n", "name"},
                                                               {"i", "cluster-id"},
                                                               {"l", "list"},
                                                               {"p", "partition"},
                                                               {"q", "quorum"},
                                                               {"Q", "quiet"},
                                                               verbose_option});
    const Call call(argv, options);
    if (call.has("name"))
        return own_node() + "\n";
    const Cluster cluster;
    const auto& nodes = cluster.picture().nodes;
    if (call.has("quorum"))
        return nodes.at(cluster.node()).is_member ? "1\n" : "0\n";
    if (call.has("cluster-id"))
        return fmt::format("{}\n", cluster.id_of(cluster.node()));
    if (!call.has("list") && !call.has("partition"))
        throw CallFailure(CallFailure::Code::usage,
                          "give one of --name, --cluster-id, --list, --partition and --quorum");
    std::string list;
    std::vector<std::string> members;
    for (const auto& [name, node] : nodes) {
        list += fmt::format("{} {} {}\n", cluster.id_of(name), name, node.is_member ? "member" : "lost");
        if (node.is_member)
            members.push_back(name);
    }
    return call.has("list") ? list : join(members, " ") + "\n";
}

} // namespace ocfkit::ha
