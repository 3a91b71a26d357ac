#include "rule.hpp"

#include <algorithm>
#include <map>

namespace ocfkit::lint {
namespace {
namespace duplicate_instance {

using profiles::Sameness;
using profiles::Scope;

constexpr std::string_view page = R"(
Two resources mean the same thing: one mount point, one block device, one address, one pid file.
Values are compared by meaning, so `/srv/files/` is `/srv/files`, and across agent types. Each
resource's monitor then reports the other's work as its own, and each one's stop ends the other. One
block device mounted on two nodes is destroyed.

What exists once on each node, such as a mount point, may be used twice by resources that never meet.
Bans are not enough for that, because Pacemaker probes every resource on every node: add
`resource-discovery="never"` to the bans. What exists once in the cluster, such as an address or a
shared disk, may never be used twice.

It is a warning if two resources have the same parameters, and nothing is known of their agent.

Wrong:

    fs-old: directory="/srv/files"
    fs-new: directory="/srv/files/"

Right: give each its own value, or delete one.
)";

/// Past this many holders of one key, each is reported against one other, and not against all.
constexpr std::size_t most_for_all_pairs = 6;

struct Holder {
    ResourceId id;
    const Variant* variant;
    const profiles::Key* key;
};

enum class Meeting : std::uint8_t { never, on_unknown_storage, by_probe, running };

Meeting meeting(const Placement& placement, const Holder& left, const Holder& right) {
    const auto sameness = profiles::compare(*left.key, *right.key);
    if (sameness == Sameness::distinct ||
        (sameness == Sameness::same_unless_on_one_node && placement.keeps_with({left.id}, {right.id})))
        return Meeting::never;
    if (left.key->scope() == Scope::cluster || right.key->scope() == Scope::cluster)
        return Meeting::running;
    const auto alike = left.variant->nodes & right.variant->nodes;
    const auto ours = placement.nodes({left.id}) & alike;
    const auto theirs = placement.nodes({right.id}) & alike;
    if (!(ours & theirs).empty() && !placement.keeps_apart(left.id, right.id))
        return Meeting::running;
    if (!((ours & placement.located(right.id).probed) | (theirs & placement.located(left.id).probed)).empty())
        return Meeting::by_probe;
    return left.key->scope() == Scope::unknown || right.key->scope() == Scope::unknown
               ? Meeting::on_unknown_storage
               : Meeting::never;
}

/// Whether the key is there whichever way the resource's rules turn out.
bool is_certain(const Model& model, const Holder& holder) {
    return !holder.variant->doubt ||
           std::ranges::all_of(model.instances.variants(holder.id), [&](const Variant& variant) {
               return std::ranges::any_of(variant.instance.keys, [&](const auto& key) {
                   return key_text(key) == key_text(*holder.key);
               });
           });
}

/// "a and b". Two promoters' lists may use the same id.
std::string both(const Structure& structure, ResourceId first, ResourceId second) {
    const auto name = [&](ResourceId id) {
        const auto parent = structure[id].parent;
        return parent && structure[first].id == structure[second].id
                   ? fmt::format("{} of {}", structure[id].id, structure[*parent].id)
                   : structure[id].id;
    };
    return fmt::format("{} and {}", name(first), name(second));
}

/// Such an agent may go by its instance name, or keep nothing of its own. Any value may be a secret.
Finding describe_unknown(const Model& model, const Holder& first, const Holder& second) {
    const auto& earlier = model.structure[first.id];
    const auto& later = model.structure[second.id];
    return {.severity = Severity::warning,
            .resources = {earlier.id, later.id},
            .message = fmt::format("{} have the same agent and the same parameters",
                                   both(model.structure, first.id, second.id)),
            .labels = {{later.span, "the second"}, {earlier.span, "the first"}},
            .why = fmt::format("{} is not known, so they may well be duplicates",
                               model.instances.agent(second.id)->name),
            .failure = "each one's monitor takes the other's work for its own, and stopping either ends both",
            .advice = "give each its own values, or delete one"};
}

Finding describe(const Model& model, const Holder& first, const Holder& second, Meeting how) {
    const auto& structure = model.structure;
    const auto& key = *second.key;
    if (key.declared == nullptr && !model.instances.agent(second.id)->metadata)
        return describe_unknown(model, first, second);
    std::vector<std::string> values;
    values.reserve(key.parts.size());
    for (const auto& part : key.parts)
        values.push_back(model.instances.shown(second.id, part));
    const auto thing = fmt::format(
        "{}{}{}", key.declared != nullptr ? replace_all(key.kind, "-", " ") : key.kind + " instance",
        values.empty() ? "" : " ", join(values, ", "));
    const bool certain = is_certain(model, first) && is_certain(model, second) &&
                         meeting(model.hoped().placement, first, second) > Meeting::on_unknown_storage;
    // An agent that says nothing of its identity, and is given nothing, may well go by its instance name.
    const bool is_evident = key.declared != nullptr || !second.variant->parameters.empty();
    Finding finding{.severity = error_if(certain && is_evident),
                    .resources = {structure[first.id].id, structure[second.id].id},
                    .message =
                        fmt::format("{} both manage the {}", both(structure, first.id, second.id), thing),
                    .advice = "give each its own, or delete one"};
    for (const auto* holder : {&second, &first}) {
        finding.labels.push_back({structure[holder->id].span, holder == &first ? "the first" : "the second"});
        for (const auto& part :
             std::span(holder->key->parts).first(std::min<std::size_t>(holder->key->parts.size(), 3)))
            if (auto label = model.instances.label(holder->id, *holder->variant, part, ""); label.focus)
                finding.labels.push_back(std::move(label));
    }
    if (how == Meeting::on_unknown_storage) {
        finding.why = "they never share a node, but the configuration does not show whether that name means "
                      "shared storage";
        finding.failure = "if it does, two nodes write to it at once";
        finding.advice = "name each disk by its id under /dev/disk";
    } else if (how == Meeting::by_probe) {
        finding.why = "they never run on one node, but each is probed on the other's";
        finding.failure =
            "a probe finds the other's work, so Pacemaker sees one resource active twice and stops it there";
        finding.advice += R"(. Or ban each from the other's nodes with resource-discovery="never")";
    } else {
        finding.failure =
            key.scope() == Scope::node
                ? "each one's monitor takes the other's work for its own, and stopping either ends both"
                : "on two nodes both use it at once; on one node, stopping either ends both";
    }
    if (!certain && how != Meeting::on_unknown_storage)
        finding.message +=
            model.instances.nodes_are_listed()
                ? ", depending on a rule that only the running cluster can evaluate"
                : ", depending on a rule, or on which nodes there are. A facts file can list them";
    return finding;
}

class Search {
public:
    Search(const Model& model, Findings& findings) : model_(model), findings_(findings) {}

    void among(const std::vector<Holder>& holders) {
        // Thousands may share a key and differ by qualifier, as the volumes of one group do.
        TextMap<std::vector<const Holder*>> by_qualifier;
        std::vector<const Holder*> all;
        for (const auto& holder : holders) {
            const auto& key = *holder.key;
            const bool meets_any = key.qualifier.empty() || key.declared->same_node || key.declared->numbers;
            const bool wants_all = holders.size() <= most_for_all_pairs;
            if (meets_any)
                against(holder, all, wants_all);
            else if (!against(holder, by_qualifier[key.qualifier], wants_all) || wants_all)
                against(holder, by_qualifier[""], wants_all);
            by_qualifier[key.qualifier].push_back(&holder);
            all.push_back(&holder);
        }
    }

private:
    bool against(const Holder& holder, const std::vector<const Holder*>& earlier, bool wants_all) {
        bool found = false;
        for (auto other = earlier.begin(); other != earlier.end() && (wants_all || !found); ++other) {
            const auto how =
                (*other)->id == holder.id ? Meeting::never : meeting(model_.sure.placement, **other, holder);
            if (how != Meeting::never)
                report(**other, holder, how);
            found = found || how != Meeting::never;
        }
        return found;
    }

    /// One finding for each pair, and the gravest.
    void report(const Holder& first, const Holder& second, Meeting how) {
        auto finding = describe(model_, first, second, how);
        const auto [place, is_new] = reported_.emplace(std::pair(first.id, second.id), findings_.size());
        if (is_new)
            findings_.push_back(std::move(finding));
        else if (finding.severity < findings_[place->second].severity)
            findings_[place->second] = std::move(finding);
    }

    const Model& model_;
    Findings& findings_;
    std::map<std::pair<ResourceId, ResourceId>, std::size_t> reported_;
};

void check(const Model& model, Findings& findings) {
    const auto resolve = model.providers.resolver();
    TextMap<std::size_t> places;
    places.reserve(model.structure.size() * 2);
    std::vector<std::vector<Holder>> holders;
    for (const auto id : model.structure.leaves())
        for (const auto& variant : model.instances.variants(id))
            for (const auto& key : variant.instance.keys) {
                // Nothing can be said of an unknown agent without parameters, or of one whose identifying
                // values are missing.
                if (const auto* agent = model.instances.agent(id);
                    key.declared == nullptr &&
                    (!agent->profile.identities.empty() || (!agent->metadata && key.parts.empty())))
                    continue;
                const auto place =
                    places.emplace(profiles::key_text(key, resolve), holders.size()).first->second;
                holders.resize(places.size());
                holders[place].push_back({id, &variant, &key});
            }
    Search search(model, findings);
    for (const auto& sharing : holders)
        if (sharing.size() > 1)
            search.among(sharing);
}

} // namespace duplicate_instance
} // namespace

extern const Rule duplicate_instance_rule{
    {"duplicate-instance", "Two resources mean the same thing, and can meet", duplicate_instance::page},
    duplicate_instance::check};

} // namespace ocfkit::lint
