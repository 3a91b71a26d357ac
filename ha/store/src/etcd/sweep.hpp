#pragma once

#include "gateway.hpp"
#include "layout.hpp"

namespace ocfkit::ha::etcd {

/// Erases the receipts, and the chunks that no record names, that were last written up to a revision.
/// Throws StoreError.
void sweep(Gateway& gateway, const Layout& layout, Revision revision, const Deadline& deadline);

} // namespace ocfkit::ha::etcd
