#pragma once

// The daemon's own small files: a versioned list of texts. docs/reference/ha-daemon.md gives the format.

#include <optional>
#include <string>
#include <vector>

namespace ocfkit::ha {

using Fields = std::vector<std::string>;

std::string encode_fields(std::string_view kind, const Fields& fields);
/// Throws InputError, which names `origin`.
Fields decode_fields(std::string_view kind, std::string_view text, const std::string& origin);

struct StateFile {
    std::string path;
    std::string_view kind;
    bool is_durable = true; ///< it must outlast a power loss

    /// Nothing if there is no such file. Throws InputError, also unless the fields make whole rows.
    [[nodiscard]] std::optional<Fields> read(std::size_t fields_in_row) const;
    /// Replaces the file in one step, with mode 0600. Writers must take turns. Throws InputError.
    void write(const Fields& fields) const;
};

} // namespace ocfkit::ha
