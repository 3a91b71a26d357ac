#include "bundles.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using profiles::ValueType;

profiles::Item item_from(const config::Setting& setting, ValueType type) {
    return {profiles::normalise(type, setting.value).text, {}, type, setting.name};
}

} // namespace

void move_into_bundle(profiles::Instance& instance, const config::Resource& bundle, std::int64_t replicas) {
    static const profiles::Needs mapping{{.kind = "path", .verb = "runs in a container that maps"}};
    static const profiles::Identity address{.kind = "address", .scope = profiles::Scope::cluster};

    std::erase_if(instance.keys, [](const auto& key) { return key.scope() != profiles::Scope::cluster; });
    std::erase_if(instance.needs, [](const auto& need) { return need.declared->same_node; });
    instance.provisions.clear();
    for (const auto& path : bundle.host_paths)
        if (path.value.starts_with('/'))
            instance.needs.push_back({&mapping, item_from(path, ValueType::path)});
    if (!bundle.first_address)
        return;
    auto item = item_from(*bundle.first_address, ValueType::address);
    const auto network = item.text.substr(0, item.text.rfind('.') + 1);
    auto host = parse_integer(item.text.substr(network.size()));
    for (; replicas > 0; --replicas) {
        instance.keys.push_back({&address, address.kind, {item}});
        if (!host || *host < 0 || *host >= 254)
            break;
        item.text = fmt::format("{}{}", network, ++*host);
    }
}

const config::Setting* bundle_setting(const config::Resource& bundle, const profiles::Item& item) {
    for (const auto& path : bundle.host_paths)
        if (path.name.data() == item.parameter.data())
            return &path;
    return bundle.first_address && bundle.first_address->name == item.parameter ? &*bundle.first_address
                                                                                : nullptr;
}

} // namespace ocfkit::lint
