#pragma once

#include <ocfkit/config/edit.hpp>

namespace ocfkit::config::edit {

// xml.cpp
/// The end tag of an element; or its start tag, if that is all of it.
Span last_tag(Span start_tag);
/// `end` is the last tag of the insertion point.
Patch add_to_cib(const Cluster& cluster, const Addition& addition, Span end);
std::vector<Replacement> correct_cib(const Cluster& cluster, const Correction& correction);
/// The element that begins with this start tag, with the comments on the lines just above it.
Span whole_element(Span start_tag);

// statements.cpp: crm and pcs
Patch add_statement(const Cluster& cluster, const Addition& addition);
std::vector<Replacement> correct_statement(const Cluster& cluster, const Correction& correction);
Patch move_by_command(const Cluster& cluster, const Move& move);

// edit.cpp
std::string_view promoted_name(const Cluster& cluster);
std::string_view line_ending(const Source& source);
/// The blanks before `offset`, if nothing else stands before it on its line.
std::optional<std::string_view> indentation(const Source& source, std::size_t offset);

inline Span point(const Source& source, std::size_t offset) {
    return span_between(source, offset, offset);
}

} // namespace ocfkit::config::edit
