#include "agents/own_attributes.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

namespace ocfkit::ha {

// In the file of a base, the attribute without a name is the revision.
OwnAttributes::OwnAttributes(NodeFolder folder) : folder_(std::move(folder)) {
    for (auto& part : parts_) {
        try {
            part.base = read_attributes(base_file(part));
        } catch (const InputError&) {
            continue; // then all of the node's file counts as changed
        }
        if (const auto revision = part.base ? part.base->extract("") : Attributes::node_type())
            part.base_revision = parse_integer(revision.mapped()).value_or(0);
        part.saved_base = part.base;
    }
}

StateFile OwnAttributes::base_file(const Part& part) const {
    auto file = folder_.file_for(part.lifetime);
    file.path += "-stored";
    return file;
}

/// The loss of the lasting file deletes nothing.
Attributes OwnAttributes::file_or_default(const Part& part, const std::optional<Attributes>& file) {
    return (file || part.lifetime == Lifetime::reboot ? file : part.base).value_or(Attributes());
}

std::set<std::string> OwnAttributes::changed_names(const Part& part, const Attributes& file) {
    const auto base = part.base.value_or(Attributes());
    auto names = part.in_doubt;
    for (const auto& [name, value] : file)
        if (const auto found = base.find(name); found == base.end() || found->second != value)
            names.insert(name);
    for (const auto& [name, value] : base)
        if (!file.contains(name))
            names.insert(name);
    return names;
}

Attributes OwnAttributes::merged(const Part& part, const Attributes& file) {
    auto all = part.stored.value_or(file);
    for (const auto& name : changed_names(part, file))
        if (const auto found = file.find(name); found != file.end())
            all[name] = found->second;
        else
            all.erase(name);
    return all;
}

Attributes OwnAttributes::present() {
    const std::lock_guard lock(mutex_);
    Attributes all;
    for (const auto& part : parts_)
        all.merge(merged(part, file_or_default(part, folder_.attributes(part.lifetime))));
    return all;
}

// The node's file replaces a record that is from before its boot, or from a backup. With that record as its
// base, all in which it differs is a change.
void OwnAttributes::observe(const NodeAttributes& record, Revision revision) {
    const std::lock_guard lock(mutex_);
    record_ = record;
    for (auto& part : parts_) {
        const bool is_lasting = part.lifetime == Lifetime::forever;
        part.stored = is_lasting ? record.forever : record.reboot;
        const bool is_outdated = part.base ? revision < part.base_revision || record.is_restored ||
                                                 (record.awaits_node && !is_lasting)
                                           : !is_lasting;
        if (is_outdated) {
            part.base = part.stored;
            part.base_revision = 0;
            part.saved_base.reset();
        }
    }
}

// A commit without an answer may land later, but not after the next one. So one that is in doubt is followed
// by another, even if the record looks right.
std::optional<NodeAttributes> OwnAttributes::propose() {
    const std::lock_guard lock(mutex_);
    bool is_in_doubt = false;
    for (auto& part : parts_) {
        is_in_doubt = is_in_doubt || !part.in_doubt.empty();
        part.offered = file_or_default(part, folder_.attributes(part.lifetime));
        part.proposed = merged(part, part.offered);
        part.in_doubt = changed_names(part, part.offered);
    }
    NodeAttributes wanted{.reboot = parts_[0].proposed, .forever = parts_[1].proposed};
    return is_in_doubt || wanted != record_ ? std::optional(std::move(wanted)) : std::nullopt;
}

void OwnAttributes::settle(Revision revision) {
    {
        const std::lock_guard lock(mutex_);
        for (auto& part : parts_) {
            part.base = part.offered;
            part.stored = part.proposed;
            part.in_doubt.clear();
        }
    }
    for (auto& part : parts_)
        write_back(part, revision);
}

void OwnAttributes::write_back(Part& part, Revision revision) {
    folder_.edit(part.lifetime,
                 [&](std::optional<Attributes>& file) { file = merged(part, file_or_default(part, file)); });
    {
        const std::lock_guard lock(mutex_);
        part.base = part.stored;
    }
    // That the base exists tells the next daemon of this boot that it is not the first.
    const bool is_needless = part.lifetime == Lifetime::forever && revision == 0;
    if (part.base == part.saved_base || is_needless)
        return;
    auto saved = *part.base;
    saved[""] = std::to_string(part.base_revision = revision);
    write_attributes(base_file(part), saved);
    part.saved_base = part.base;
}

} // namespace ocfkit::ha
