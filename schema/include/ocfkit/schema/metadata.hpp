#pragma once

#include <ocfkit/base/duration.hpp>
#include <ocfkit/schema/xml.hpp>

#include <optional>
#include <string>
#include <vector>

namespace ocfkit::schema {

struct Parameter {
    std::string name;
    std::string summary;
    std::string type; ///< string, integer, boolean or select
    std::string default_value;
    std::vector<std::string> choices;
    std::string unique_group;
    std::vector<std::string> replaced_with;
    bool required = false;
    bool unique = false;
    bool reloadable = false;
    bool deprecated = false;
};

struct Action {
    std::string name;
    std::optional<Milliseconds> timeout;
    std::optional<Milliseconds> interval;
    int depth = 0;
    std::string role;          ///< "Promoted", "Unpromoted" or empty, whatever the agent's spelling
    bool is_unfencing = false; ///< a fence agent's `on`, which a node must pass before it may work
};

/// What an agent's `meta-data` action says.
struct Metadata {
    std::string summary;
    std::string description;
    std::vector<Parameter> parameters;
    std::vector<Action> actions;

    [[nodiscard]] const Parameter* parameter(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> parameter_names() const;
    [[nodiscard]] bool offers(std::string_view action) const;
    /// The time-out of the entries that fit `depth` and `role` best; the longest, if several do.
    [[nodiscard]] std::optional<Milliseconds> advised_timeout(std::string_view action, int depth = 0,
                                                              std::string_view role = {}) const;
};

/// Reads OCF 1.0 and 1.1 alike, and passes over what it does not understand: no installed agent meets
/// the 1.0 schema. Throws InputError if the document is not metadata at all.
Metadata read_metadata(const XmlDocument& document);

/// "Promoted" or "Unpromoted" for either role's old and new names, in any case. Else empty.
std::string_view promotion_role(std::string_view role);

} // namespace ocfkit::schema
