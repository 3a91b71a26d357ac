#pragma once

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha::etcd {

/// The same, with each endpoint as SCHEME://HOST:PORT. Throws StoreError.
EtcdSettings checked(EtcdSettings settings);

} // namespace ocfkit::ha::etcd
