#include "types.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::config::rgmanager {

Type type_named(std::string_view name) {
    static constexpr std::array<Type, 12> types{{
        {"service", "", false, "lvm fs clusterfs netfs nfsexport nfsclient ip smb script"},
        {"vm", "", false},
        {"lvm", "vg_name", false},
        {"drbd", "resource", false},
        {"fs", "mountpoint device", false, "fs clusterfs nfsexport"},
        {"clusterfs", "mountpoint device", true, "fs clusterfs nfsexport"},
        {"netfs", "mountpoint host"},
        {"bind-mount", "mountpoint source"},
        {"script", "file"},
        {"ip", "", false, "", "address"},
        {"SAPInstance", "", false, "", "InstanceName"},
        {"SAPDatabase", "", false, "", "SID"},
    }};
    const auto* found = std::ranges::find(types, name, &Type::name);
    return found != types.end() ? *found : Type{name};
}

} // namespace ocfkit::config::rgmanager
