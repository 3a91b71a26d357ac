#pragma once

// Each tool gives its standard output, or throws CallFailure or InputError.

#include "call.hpp"

namespace ocfkit::ha {

inline constexpr CallOption verbose_option{"V", "verbose"};

std::string attrd_updater(std::span<char*> argv);
std::string cibadmin(std::span<char*> argv);
std::string crm_attribute(std::span<char*> argv);
std::string crm_master(std::span<char*> argv);
std::string crm_mon(std::span<char*> argv);
std::string crm_node(std::span<char*> argv);
std::string crm_resource(std::span<char*> argv);

} // namespace ocfkit::ha
