#pragma once

// Splits what pcs prints into entries. An entry is a line, with the lines that continue it.

#include "syntax/words.hpp"

namespace ocfkit::config::pcs_config {

enum class Section : std::uint8_t {
    resources,
    nodes,
    node_attributes,
    levels,
    locations,
    orders,
    colocations,
    tickets,
    resource_defaults,
    operation_defaults,
    properties,
    tags,
    quorum,
    alerts,
    unmodelled, ///< only an import asks whether it holds anything
    change,     ///< a command under a prompt that changes the cluster, and what it prints
    ignored,    ///< it has no bearing on the model
};

struct Entry {
    Section section = Section::resources;
    std::string_view label; ///< what stands before its colon, if that is one of pcs's
    bool is_heading = false;
    std::size_t indent = 0;
    Span span; ///< its first line
    Span body; ///< all that follows the label
};

struct Listing {
    std::vector<Entry> entries;
    Unshown unshown{true, true, true, true};
};

/// Whether the text is a listing, and not a script that comes to print one.
bool is_listing(std::string_view text);
Listing split_entries(const Source& source);

/// A body's words, without their quotes. What stands in brackets is one word, with them.
std::vector<Word> words_of(Span body);
/// The NAME=VALUE words as settings, also those in brackets, where a colon may stand for the sign.
std::vector<Setting> options_in(std::span<const Word> words);

} // namespace ocfkit::config::pcs_config
