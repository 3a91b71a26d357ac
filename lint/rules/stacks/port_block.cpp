#include "model/evidence.hpp"
#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace port_block {

constexpr std::string_view page = R"(
A pair of `portblock` resources hides a service while it starts and stops. Without that, a client that
reaches the address too early is refused, or finds a target without its disks, and gives up where it would
have waited. So the block must start before the address, on the same node, and the unblock after the
servers. This is a warning.

Wrong:

    group san vip block target lun unblock

Right:

    group san block vip target lun unblock
)";

/// Each address and server is compared with this many halves at most, those that are written nearest.
constexpr std::ptrdiff_t most_halves = 16;

using Leaves = std::vector<ResourceId>;

std::span<const ResourceId> nearest(const Leaves& halves, ResourceId id) {
    const auto at = std::ranges::lower_bound(halves, id) - halves.begin();
    const auto first = std::max<std::ptrdiff_t>(at - (most_halves / 2), 0);
    return {halves.begin() + first, halves.begin() + std::min(first + most_halves, std::ssize(halves))};
}

void warn(const Model& model, ResourceId half, ResourceId other, std::string message, std::string advice,
          Findings& findings) {
    const auto& structure = model.structure;
    const auto& resource = structure[half];
    findings.push_back({.severity = Severity::warning,
                        .resources = {resource.id, structure[other].id},
                        .message = std::move(message),
                        .labels = {{resource.listed_at ? resource.listed_at : resource.span}},
                        .failure =
                            "clients reach the port while nothing serves it, and get an error where they "
                            "would have waited",
                        .advice = std::move(advice)});
}

/// Of several blocks for one address, each that names it must come first. Else one of them must.
void check_address(const Model& model, ResourceId address, const Leaves& blocks, bool are_named,
                   Findings& findings) {
    const auto covers = [&](ResourceId block) {
        return model.written().starts_before(block, address) &&
               model.hoped().placement.keeps_with({address}, {block});
    };
    const auto some = nearest(blocks, address);
    const auto late = std::ranges::find_if_not(some, covers);
    if (late == some.end() || (!are_named && std::ranges::any_of(some, covers)) ||
        model.evidence().is_reported(*late))
        return;
    const auto& block = model.structure[*late].id;
    const auto& name = model.structure[address].id;
    warn(model, *late, address,
         fmt::format("the address {} can be up before {} has blocked its port", name, block),
         fmt::format("start {} before {}, on the same node", block, name), findings);
}

void check_servers(const Model& model, const Leaves& company, const Leaves& unblocks, Findings& findings) {
    const auto& evidence = model.evidence();
    for (const auto server : company) {
        const auto some = nearest(unblocks, server);
        const auto follows = [&](ResourceId unblock) {
            return evidence.is_reported(unblock) || model.written().starts_before(server, unblock);
        };
        if (evidence.layer(server) != Layer::server || std::ranges::any_of(some, follows))
            continue;
        const auto& unblock = model.structure[some.back()].id;
        const auto& name = model.structure[server].id;
        warn(model, some.back(), server, fmt::format("{} can open its port before {} is up", unblock, name),
             fmt::format("start {} after {}", unblock, name), findings);
        return;
    }
}

void check(const Model& model, Findings& findings) {
    if (!model.semantics().has_cib() && !model.structure.cluster.has_promoters)
        return;
    const auto& evidence = model.evidence();
    TextMap<Leaves> by_address;
    std::unordered_map<const Evidence::Company*, Leaves> unnamed; // blocks that name no single address
    for (const auto id : model.structure.leaves())
        if (const auto* closed = evidence.provision(id, "closed-port"); closed != nullptr)
            (closed->value.text.empty() ? unnamed[evidence.company_of(id)] : by_address[closed->value.text])
                .push_back(id);
    if ((by_address.empty() && unnamed.empty()) || !evidence.is_whole())
        return;
    for (const auto& company : evidence.companies()) {
        Leaves unblocks;
        for (const auto id : company.leaves) {
            if (evidence.provision(id, "opened-port") != nullptr)
                unblocks.push_back(id);
            const auto* address = evidence.provision(id, "address");
            if (address == nullptr)
                continue;
            if (const auto named = by_address.find(address->value.text); named != by_address.end())
                check_address(model, id, named->second, true, findings);
            else if (const auto own = unnamed.find(&company); own != unnamed.end())
                check_address(model, id, own->second, false, findings);
        }
        if (!unblocks.empty())
            check_servers(model, company.leaves, unblocks, findings);
    }
}

} // namespace port_block
} // namespace

extern const Rule port_block_rule{
    {"port-block", "A port is blocked too late, or opened too early", port_block::page}, port_block::check};

} // namespace ocfkit::lint
