#pragma once

// Which store the options, the environment and this host's daemon lead to.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::cli {

inline constexpr std::string_view store_options = "state-dir etcd";
inline constexpr std::string_view etcd_options =
    "cluster etcd-ca etcd-cert etcd-key etcd-user etcd-password-file";

/// The options that were given, by name, with each of their values.
using Given = ByName<std::vector<std::string>>;

std::string value_of(const Given& given, std::string_view name, std::string_view otherwise = "");

/// Takes those of the space-separated options that were not given from the environment.
void add_variables(Given& given, std::string_view options);

/// By the options and the environment alone. Throws UsageError.
ha::StoreSettings named_store(Given& given);

/// Unless they name an etcd, it is the store of this host's daemon, whose profiles are then added to `given`.
ha::StoreSettings find_store(Given& given);

} // namespace ocfkit::cli
