#include <ocfkit/ha/commanded_attributes.hpp>

#include "record_text.hpp"

#include <ocfkit/ha/attributes.hpp>

namespace ocfkit::ha {
namespace format {

struct Commanded {
    AttributesByNode nodes;
};

void fields(Of<Commanded>, auto field) {
    field("nodes", &Commanded::nodes);
}

} // namespace format

namespace {

constexpr const char* commanded_key = "commanded";

} // namespace

AttributesByNode commanded_attributes(const Store::Snapshot& snapshot) {
    const auto found = snapshot.entries.find(commanded_key);
    if (found == snapshot.entries.end())
        return {};
    AttributesByNode standing;
    for (const auto& [node, values] :
         format::record_from_text<format::Commanded>(found->first, *found->second.value).nodes)
        for (const auto& [name, value] : stored_attributes(snapshot, node).forever)
            if (values.contains(name) && values.at(name) == value)
                standing[node][name] = value;
    return standing;
}

Store::Change command_attributes(const Store::Snapshot& snapshot, const AttributesByNode& attributes) {
    if (attributes.empty())
        return {};
    Store::Change change{{{commanded_key, revision_in(snapshot, commanded_key)}}};
    format::Commanded commanded{commanded_attributes(snapshot)};
    for (const auto& [node, values] : attributes) {
        auto stored = stored_attributes(snapshot, node);
        for (const auto& [name, value] : values) {
            commanded.nodes[node][name] = stored.forever[name] = value;
            stored.reboot.erase(name);
        }
        change.add(encode_attributes(snapshot, node, stored));
    }
    change.writes[commanded_key] = format::record_to_text(commanded);
    return change;
}

Store::Change restore_attributes(const AttributesByNode& attributes) {
    Store::Change change;
    for (const auto& [node, values] : attributes)
        change.add(encode_attributes({}, node, {.forever = values, .is_restored = true}));
    change.add(command_attributes({}, attributes));
    change.preconditions.clear();
    return change;
}

} // namespace ocfkit::ha
