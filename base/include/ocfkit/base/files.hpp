#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <sys/types.h>
#include <vector>

namespace ocfkit {

bool is_folder(const std::string& path);

/// The names in a folder, sorted, without those that begin with a dot. None if it cannot be read.
std::vector<std::string> names_in(const std::string& folder);

/// The same for an open folder. Nothing if it cannot be read, with errno set.
std::optional<std::vector<std::string>> names_in(int folder);

/// The paths of all files beneath a folder, sorted. Hidden names and links to folders are passed over.
/// Throws InputError if a folder cannot be read.
std::vector<std::string> files_beneath(const std::string& folder);

/// Up to `count` bytes from the start of a file. None if it cannot be read.
std::string first_bytes(const std::string& path, std::size_t count);

/// `path` with every symbolic link resolved. Empty if it does not exist.
std::string real_path(const std::string& path);

struct WriteOptions {
    /// For a file that is the program's own: it gets this mode, and a link in its place is not followed.
    /// Without one, links are followed, and mode, owner and extended attributes are kept.
    std::optional<mode_t> mode;
    bool is_durable = true;   ///< syncs the file and its folder, so that it survives a loss of power
    bool must_be_new = false; ///< fails if the name is taken
};

/// Gives a file new content in one step, or makes it. Throws InputError, and the file is then as it was.
void replace_file(const std::string& path, std::string_view content, const WriteOptions& options = {});

/// Removes the drafts that `replace_file` has left beneath a folder when it was killed. They may hold
/// secrets.
void remove_abandoned_drafts(const std::string& folder);

} // namespace ocfkit
