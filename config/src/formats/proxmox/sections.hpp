#pragma once

// Proxmox's section files: a line "type: name", indented lines "key value", and a blank line.

#include "draft.hpp"

namespace ocfkit::config::proxmox {

struct Section {
    std::string type;
    std::string name;
    std::vector<Setting> settings;
    Span span; ///< its first line
};

/// The section that this line begins, without a span.
std::optional<Section> header_in(std::string_view line);

/// Lines that Proxmox would pass over become parse issues.
std::vector<Section> read_sections(const Source& source, Draft& draft);

/// Whether a key that is a flag is there, and not 0.
bool is_on(const Section& section, std::string_view key);

} // namespace ocfkit::config::proxmox
