// A server is *low* if some base is known to start after it, and a base is *high* if it is known to start
// after some server. Links are added in two rounds: from each base that is not high to the low servers, and
// from every base to the other servers. Neither can close a loop. No known path leads from a server of the
// second round to any base, and only bases begin new links. No known path leads from any server to a base of
// the first round, and only servers end new links.
#include "default_order.hpp"

#include <ocfkit/config/service_file.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {

using Marks = std::vector<bool>; ///< by resource

/// Past this many links in one service, the other servers wait for one, so that the number stays linear.
constexpr std::size_t most_direct_links = 1000;

/// What a path of at least one edge leads to from what is marked.
Marks reached_from(const Adjacency& edges, const Marks& marked) {
    Marks reached(marked.size());
    std::vector<Vertex> open;
    for (Vertex vertex = 0; vertex < marked.size(); ++vertex)
        if (marked[vertex])
            open.push_back(vertex);
    for (std::size_t at = 0; at < open.size(); ++at)
        for (const auto next : edges[open[at]])
            if (!reached[next]) {
                reached[next] = true;
                open.push_back(next);
            }
    return reached;
}

Marks marks_where(Marks marks, const Marks& other, bool is) {
    for (std::size_t at = 0; at < marks.size(); ++at)
        marks[at] = marks[at] && other[at] == is;
    return marks;
}

void link_within_services(const Structure& structure, const Marks& bases, const Marks& servers,
                          std::vector<StartLink>& links) {
    for (const auto& service : structure.cluster.service_file->services) {
        std::vector<ResourceId> firsts;
        std::vector<ResourceId> thens;
        for (const auto id : structure.leaves(service.whole))
            if (bases[id] || servers[id])
                (bases[id] ? firsts : thens).push_back(id);
        const bool is_large = firsts.size() > 1 && firsts.size() * thens.size() > most_direct_links;
        for (const auto then : thens) {
            for (const auto first : firsts)
                links.push_back({first, false, then, structure[then].span});
            if (is_large && then == thens.front())
                firsts = {then};
        }
    }
}

} // namespace

std::vector<StartLink> default_order(const Model& model, const std::vector<StartLink>& known) {
    const auto& structure = model.structure;
    std::vector<Adjacency::Edge> edges;
    edges.reserve(known.size());
    for (const auto& link : known)
        edges.push_back({link.first, link.then});
    const Adjacency later(structure.size(), edges);
    const auto earlier = later.reversed();
    Marks bases(structure.size());
    Marks servers(structure.size());
    for (const auto id : structure.leaves()) {
        const auto stage = model.instances.variants(id).front().instance.stage;
        bases[id] = stage == profiles::Stage::base;
        servers[id] = stage == profiles::Stage::server;
    }
    std::vector<StartLink> links;
    // The last of the bases and the first of the servers are enough.
    const auto add_round = [&](const Marks& firsts, const Marks& thens) {
        link_within_services(structure, marks_where(firsts, reached_from(earlier, firsts), false),
                             marks_where(thens, reached_from(later, thens), false), links);
    };
    const auto is_low = reached_from(earlier, bases);
    add_round(marks_where(bases, reached_from(later, servers), false), marks_where(servers, is_low, true));
    add_round(bases, marks_where(servers, is_low, false));
    return links;
}

} // namespace ocfkit::lint
