#pragma once

// The kinds of value in ocf-ha's format. Each function throws InputError for a value that is not of its kind,
// and repeats none that could be a secret.

#include <ocfkit/base/duration.hpp>
#include <ocfkit/config/cluster.hpp>
#include <ocfkit/config/tree.hpp>

#include <map>

namespace ocfkit::config::services {

/// "'KEY' must be ...".
[[noreturn]] void refuse(const Tree& value, std::string_view expectation);

/// The entries of the table, or the items of the list, under `key`. None if it is absent.
std::span<const Tree> entries_of(const Tree& table, std::string_view key);
std::span<const Tree> texts_of(const Tree& table, std::string_view key);

bool has_control_character(std::string_view text);
/// Letters, digits and `_`; and after the first of them, also the characters in `others`.
bool is_name(std::string_view text, std::string_view others);
void check_name(std::string_view name, Span where, std::string_view what, std::string_view others = "-");

// These leave `into` as it is if the key is absent.
void read_flag(const Tree& table, std::string_view key, bool& into);
void read_count(const Tree& table, std::string_view key, int least, int most, int& into);
void read_number(const Tree& table, std::string_view key, double most, double& into);
void read_size(const Tree& table, std::string_view key, double& into);

/// The place of a text among the space-separated `choices`.
std::size_t choice_of(const Tree& value, std::string_view choices);

/// `choices` are in the order of the enumeration.
template <class Choice>
void read_choice(const Tree& table, std::string_view key, std::string_view choices, Choice& into) {
    if (const auto* value = table.find(key))
        into = static_cast<Choice>(choice_of(*value, choices));
}

Milliseconds duration_of(const Tree& value, Milliseconds least, Milliseconds most);
/// A table of texts, numbers and truth values, as an agent gets them.
std::vector<Setting> settings_of(const Tree& table, std::string_view key);
std::map<std::string, std::string> by_name(const std::vector<Setting>& settings);

const std::string& absolute_path_of(const Tree& value);
/// A table of files, each of which holds a value that the table under `plain_key` does not give.
std::vector<Setting> secrets_of(const Tree& table, std::string_view key, std::string_view plain_key);

} // namespace ocfkit::config::services
