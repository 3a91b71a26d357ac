#pragma once

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha::etcd {

/// The same, with each endpoint as SCHEME://HOST:PORT, or with only one, file:PATH. Throws StoreError.
EtcdSettings checked(EtcdSettings settings);

/// Those of checked settings, or those that their file lists now. At least one. Throws StoreError.
std::vector<std::string> endpoints_of(const EtcdSettings& settings);

} // namespace ocfkit::ha::etcd
