#pragma once

// The configuration that an import is to print, with what it has to say about each table.

#include <ocfkit/base/duration.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/deployment/affinity.hpp>
#include <ocfkit/deployment/ha_settings.hpp>

namespace ocfkit::lint::importing {

struct Note {
    enum class Kind : std::uint8_t {
        loss,   ///< the input says something that the result does not
        task,   ///< the administrator has something to do
        remark, ///< it is only a comment
    };

    Kind kind = Kind::loss;
    Span span;
    std::string text;
};

using Values = std::vector<std::pair<std::string, std::string>>;

struct Table {
    struct Entry {
        std::string key;
        std::string toml;
        Values values; ///< if it is a table of texts
    };

    std::string name;
    Span span; ///< what it comes from
    std::vector<Note> notes;
    std::vector<Entry> entries;

    /// For a number, true or false.
    void set(std::string_view key, std::string toml);
    void set_text(std::string_view key, std::string_view text);
    void set_duration(std::string_view key, Milliseconds duration);
    // These two leave out what is empty.
    void set_list(std::string_view key, const std::vector<std::string>& texts);
    void set_values(std::string_view key, Values values);

    void lose(Span where, std::string text) { note(Note::Kind::loss, where, std::move(text)); }
    void ask(Span where, std::string text) { note(Note::Kind::task, where, std::move(text)); }
    void remark(std::string text) { note(Note::Kind::remark, {}, std::move(text)); }

private:
    void note(Note::Kind kind, Span where, std::string text) {
        notes.push_back({kind, where ? where : span, std::move(text)});
    }
};

struct ResourceTable : Table {
    std::uint32_t origin = 0;      ///< its ResourceId in the input
    bool follows_previous = false; ///< it must start after the one that is written before it
    bool says_so = false;          ///< and nothing implies that
};

/// An entry of `needs` or `after`.
struct Link {
    std::size_t service = 0;
    bool is_need = true;
    bool promoted = false;
    bool is_added = false; ///< no order of the input asks for it
    Span span;
};

struct ServiceTable : Table {
    ServiceKind kind = ServiceKind::single;
    bool is_multi_primary = false; ///< its kind is then `clone`
    Requested state = Requested::started;
    bool is_held = false; ///< it is written as ignored, since to run it as it stands could do harm
    std::vector<Link> links;
    std::vector<ResourceTable> resources;

    void hold(Span where, std::string text) {
        is_held = true;
        lose(where, std::move(text));
    }
};

struct RuleTable : Table {
    AffinityRule rule; ///< its services; and its nodes or affinity, unless it only tests attributes
    bool is_dropped = false;
};

struct Outline {
    Table top; ///< only its notes
    Table cluster;
    std::vector<Table> nodes;
    std::vector<ServiceTable> services;
    std::vector<RuleTable> rules;
    std::vector<Table> alerts;
    std::vector<std::string> waivers; ///< each as "RULE RESOURCE... because REASON"
};

std::string toml_of(const Outline& outline);

/// "FILE:LINE".
std::string place_of(Span span);

/// Whether TOML can hold the text, and ocf-ha pass it on.
bool is_writable(std::string_view text);
/// Whether ocf-ha takes it as the name of a node, an instance or a parameter.
bool is_key(std::string_view text);

/// Gives each thing its own name if ocf-ha allows it and it is free, and else one like it.
class Names {
public:
    std::string take(std::string_view wanted);

private:
    TextMap<int> uses_;
};

} // namespace ocfkit::lint::importing
