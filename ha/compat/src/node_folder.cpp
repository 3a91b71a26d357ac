#include <ocfkit/ha/node_folder.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <fcntl.h>
#include <sys/file.h>

namespace ocfkit::ha {

StateFile NodeFolder::file_for(Lifetime lifetime) const {
    if (lifetime == Lifetime::forever)
        return {state_link() + "/attributes", "attributes"};
    // A run folder in /tmp may outlast a reboot.
    static const auto boot = digest(first_bytes("/proc/sys/kernel/random/boot_id", 64));
    return {path_ + "/attributes-" + boot, "attributes", false};
}

Attributes NodeFolder::attributes(Lifetime lifetime) const {
    const auto fields = file_for(lifetime).read(2).value_or(Fields());
    Attributes attributes;
    for (std::size_t at = 0; at < fields.size(); at += 2)
        attributes[fields[at]] = fields[at + 1];
    return attributes;
}

Attributes NodeFolder::attributes() const {
    auto all = attributes(Lifetime::reboot);
    all.merge(attributes(Lifetime::forever));
    return all;
}

void NodeFolder::set(Lifetime lifetime, const std::string& name,
                     const std::optional<std::string>& value) const {
    const auto file = file_for(lifetime);
    const auto folder = lifetime == Lifetime::forever ? state_link() : path_;
    const Descriptor turn(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!turn || ::flock(turn.get(), LOCK_EX) != 0)
        throw InputError(folder, 0, "cannot lock: " + error_text(errno));
    const auto before = attributes(lifetime);
    auto after = before;
    if (value)
        after[name] = *value;
    else
        after.erase(name);
    if (after == before)
        return;
    Fields fields;
    for (const auto& [key, text] : after)
        fields.insert(fields.end(), {key, text});
    file.write(fields);
}

// A row is a node, an attribute and its value. The attribute without a name says whether it is a member.
Peers NodeFolder::peers() const {
    const auto fields = peers_file().read(3).value_or(Fields());
    Peers peers;
    for (std::size_t at = 0; at < fields.size(); at += 3) {
        auto& peer = peers[fields[at]];
        if (fields[at + 1].empty())
            peer.is_member = fields[at + 2] == "member";
        else
            peer.attributes[fields[at + 1]] = fields[at + 2];
    }
    return peers;
}

void NodeFolder::set_peers(const Peers& peers) const {
    Fields fields;
    for (const auto& [node, peer] : peers) {
        fields.insert(fields.end(), {node, "", peer.is_member ? "member" : "lost"});
        for (const auto& [name, value] : peer.attributes)
            fields.insert(fields.end(), {node, name, value});
    }
    peers_file().write(fields);
}

} // namespace ocfkit::ha
