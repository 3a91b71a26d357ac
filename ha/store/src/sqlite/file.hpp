#pragma once

// The database as a file: its making, its owner, and its layout. All failures are StoreErrors.

#include "connection.hpp"

namespace ocfkit::ha::sqlite {

std::string file_in(const std::string& folder);

/// Makes the folder and an empty store, unless they are there. Nobody ever sees half of one.
void create_if_absent(const std::string& folder, const Deadline& deadline);

/// Whether the file is there. Throws if another user owns it or its folder, or may write to either.
bool has_private_file(const std::string& folder);

/// Throws unless the file is a store, in a layout that this version knows.
void check_layout(Connection& connection, const std::string& path);

} // namespace ocfkit::ha::sqlite
