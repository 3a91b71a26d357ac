#include <ocfkit/ha/node_folder.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <array>
#include <fcntl.h>
#include <sys/file.h>

namespace ocfkit::ha {
namespace {

using PicturedNode = ClusterPicture::Node;

constexpr std::array node_flags{std::pair("member", &PicturedNode::is_member),
                                std::pair("master", &PicturedNode::is_master),
                                std::pair("maintenance", &PicturedNode::is_in_maintenance),
                                std::pair("unclean", &PicturedNode::awaits_fencing)};
constexpr std::array node_sets{std::pair("reboot", &PicturedNode::reboot),
                               std::pair("forever", &PicturedNode::forever),
                               std::pair("configured", &PicturedNode::configured)};

/// A daemon of release 0.1.0 may run on while the package is upgraded. Its rows are a node, an attribute and
/// its value, where the attribute without a name says whether the node is a member.
ClusterPicture picture_of_first_release(const std::string& folder) {
    const auto fields = StateFile{folder + "/peers", "peers"}.read(3).value_or(Fields());
    ClusterPicture picture;
    for (std::size_t at = 0; at < fields.size(); at += 3) {
        auto& node = picture.nodes[fields[at]];
        if (fields[at + 1].empty())
            node.is_member = fields[at + 2] == "member";
        else
            node.reboot[fields[at + 1]] = node.forever[fields[at + 1]] = fields[at + 2];
    }
    return picture;
}

} // namespace

std::optional<Attributes> read_attributes(const StateFile& file) {
    const auto fields = file.read(2);
    if (!fields)
        return std::nullopt;
    Attributes attributes;
    for (std::size_t at = 0; at < fields->size(); at += 2)
        attributes[(*fields)[at]] = (*fields)[at + 1];
    return attributes;
}

void write_attributes(const StateFile& file, const Attributes& attributes) {
    Fields fields;
    for (const auto& [name, value] : attributes)
        fields.insert(fields.end(), {name, value});
    file.write(fields);
}

StateFile NodeFolder::file_for(Lifetime lifetime) const {
    if (lifetime == Lifetime::forever)
        return {state_link() + "/attributes", "attributes"};
    // A run folder in /tmp may outlast a reboot.
    static const auto boot = digest(first_bytes("/proc/sys/kernel/random/boot_id", 64));
    return {path_ + "/attributes-" + boot, "attributes", false};
}

std::optional<Attributes> NodeFolder::attributes(Lifetime lifetime) const {
    return read_attributes(file_for(lifetime));
}

bool NodeFolder::edit(Lifetime lifetime,
                      const std::function<void(std::optional<Attributes>&)>& change) const {
    const auto folder = lifetime == Lifetime::forever ? state_link() : path_;
    const Descriptor turn(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!turn || ::flock(turn.get(), LOCK_EX) != 0)
        throw InputError(folder, 0, "cannot lock: " + error_text(errno));
    const auto before = attributes(lifetime);
    auto after = before;
    change(after);
    const bool differ = after.value_or(Attributes()) != before.value_or(Attributes());
    if (differ)
        write_attributes(file_for(lifetime), after.value_or(Attributes()));
    ::flock(turn.get(), LOCK_UN); // a child of the daemon may have the descriptor for a moment
    return differ;
}

// A row is a kind, a node, a name and a value.
ClusterPicture NodeFolder::picture() const {
    const auto fields = picture_file().read(4);
    if (!fields)
        return picture_of_first_release(path_);
    ClusterPicture picture;
    for (auto row = fields->begin(); row != fields->end(); row += 4) {
        if (row[0] == "property") {
            picture.properties[row[2]] = row[3];
            continue;
        }
        auto& node = picture.nodes[row[1]];
        for (const auto& [word, flag] : node_flags)
            if (row[0] == "state" && row[2] == word)
                node.*flag = row[3] == "yes";
        for (const auto& [word, set] : node_sets)
            if (row[0] == word)
                (node.*set)[row[2]] = row[3];
    }
    return picture;
}

void NodeFolder::set_picture(const ClusterPicture& picture) const {
    Fields fields;
    for (const auto& [name, value] : picture.properties)
        fields.insert(fields.end(), {"property", "", name, value});
    for (const auto& [node_name, node] : picture.nodes) {
        for (const auto& [word, flag] : node_flags)
            fields.insert(fields.end(), {"state", node_name, word, node.*flag ? "yes" : "no"});
        for (const auto& [word, set] : node_sets)
            for (const auto& [name, value] : node.*set)
                fields.insert(fields.end(), {word, node_name, name, value});
    }
    picture_file().write(fields);
}

std::vector<PlacedResource> NodeFolder::resources() const {
    const auto fields = resources_file().read(6).value_or(Fields());
    std::vector<PlacedResource> resources;
    for (auto row = fields.begin(); row != fields.end(); row += 6)
        resources.push_back({row[0], row[1], row[2], row[3], row[4], row[5]});
    return resources;
}

void NodeFolder::set_resources(const std::vector<PlacedResource>& resources) const {
    Fields fields;
    for (const auto& each : resources)
        fields.insert(fields.end(), {each.service, each.kind, each.id, each.agent, each.node, each.state});
    resources_file().write(fields);
}

} // namespace ocfkit::ha
