#include <ocfkit/ha/attributes.hpp>

#include "format/record_text.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/stored_format.hpp>

#include <chrono>

namespace ocfkit::ha {
namespace format {

struct Properties {
    ByName<std::string> values;
};

void fields(Of<Properties>, auto field) {
    field("values", &Properties::values);
}

void fields(Of<NodeAttributes>, auto field) {
    field("reboot", &NodeAttributes::reboot);
    field("forever", &NodeAttributes::forever);
    field("awaits_node", &NodeAttributes::awaits_node);
    field("is_restored", &NodeAttributes::is_restored);
}

} // namespace format

namespace {

constexpr std::size_t longest_attribute_text = 16U << 10U;

std::string attributes_key(const std::string& node) {
    return std::string(attributes_prefix) + node;
}

template <class Record>
Record record_or_none(const Store::Snapshot& snapshot, std::string_view key) {
    const auto found = snapshot.entries.find(key);
    return found == snapshot.entries.end() ? Record()
                                           : format::record_from_text<Record>(key, *found->second.value);
}

template <class Record>
Store::Change replacement_of(const Store::Snapshot& snapshot, const std::string& key, const Record& record) {
    return {.preconditions = {{key, revision_in(snapshot, key)}},
            .writes = {{key, format::record_to_text(record)}}};
}

/// Whether that changes them.
bool apply_change(const AttributeChange& change, ByName<std::string>& values) {
    if (!change.value)
        return values.erase(change.name) > 0;
    const auto [entry, is_new] = values.try_emplace(change.name);
    return std::exchange(entry->second, *change.value) != *change.value || is_new;
}

} // namespace

bool counts_as_member(const View& view, std::string_view node) {
    const auto& session = entry_of(view.sessions, node).value;
    return session && (session->state == Session::State::open || session->state == Session::State::parked);
}

NodeAttributes stored_attributes(const Store::Snapshot& snapshot, const std::string& node) {
    return record_or_none<NodeAttributes>(snapshot, attributes_key(node));
}

NodeAttributes attributes_in(const Store::Snapshot& snapshot, const View& view, const std::string& node) {
    auto attributes = stored_attributes(snapshot, node);
    if (!counts_as_member(view, node) && !std::exchange(attributes.awaits_node, true))
        attributes.reboot.clear();
    return attributes;
}

ByName<std::string> properties_in(const Store::Snapshot& snapshot) {
    return record_or_none<format::Properties>(snapshot, properties_key).values;
}

Store::Change encode_attributes(const Store::Snapshot& snapshot, const std::string& node,
                                const NodeAttributes& attributes) {
    return replacement_of(snapshot, attributes_key(node), attributes);
}

Store::Change encode(const Store::Snapshot& snapshot, const View& view, const AttributeChange& change) {
    if (change.scope == AttributeChange::Scope::cluster) {
        format::Properties properties{properties_in(snapshot)};
        return apply_change(change, properties.values)
                   ? replacement_of(snapshot, std::string(properties_key), properties)
                   : Store::Change();
    }
    const bool is_lasting = change.scope == AttributeChange::Scope::forever;
    auto attributes =
        is_lasting ? stored_attributes(snapshot, change.node) : attributes_in(snapshot, view, change.node);
    return apply_change(change, is_lasting ? attributes.forever : attributes.reboot)
               ? encode_attributes(snapshot, change.node, attributes)
               : Store::Change();
}

void change_attribute(Store& store, const AttributeChange& change, Milliseconds timeout) {
    const auto text =
        replace_all(replace_all(change.name + " " + change.value.value_or(""), "\n", " "), "\t", " ");
    if (change.name.empty() || text.size() > longest_attribute_text || printable(text) != text)
        throw std::invalid_argument("an attribute must have a name, and be UTF-8 text of at most 16 KiB");
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    Store::Snapshot snapshot;
    ViewDecoder decoder;
    while (std::chrono::steady_clock::now() < deadline) {
        snapshot = store.read(snapshot, timeout);
        const auto transaction = encode(snapshot, decoder.decode(snapshot), change);
        if (transaction.writes.empty())
            return;
        const auto receipt = store.commit(transaction, timeout);
        if (receipt.outcome == CommitOutcome::committed)
            return;
        if (receipt.outcome == CommitOutcome::unknown)
            throw StoreError(problem_of(receipt));
    }
    throw StoreError("the store has refused each attempt to change the attribute");
}

} // namespace ocfkit::ha
