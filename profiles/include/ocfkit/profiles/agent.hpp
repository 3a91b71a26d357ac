#pragma once

#include <ocfkit/base/text.hpp>
#include <ocfkit/profiles/profile.hpp>
#include <ocfkit/schema/metadata.hpp>

namespace ocfkit::profiles {

/// All that is known of one agent.
struct Agent {
    std::string name;
    std::optional<schema::Metadata> metadata;
    std::string metadata_origin; ///< in words; empty without metadata
    std::string metadata_fault;  ///< why the installed agent's own could not be used
    Profile profile;
    std::string profile_origin; ///< in words; empty without a profile

    [[nodiscard]] bool declares(std::string_view parameter) const;
    [[nodiscard]] std::vector<std::string> parameter_names() const;
    [[nodiscard]] bool is_secret(std::string_view parameter) const;
    [[nodiscard]] bool is_required(const schema::Parameter& parameter) const;
    /// The profile's type, else the metadata's if the agent's own default bears it out.
    [[nodiscard]] ValueType type_of(std::string_view parameter) const;
    /// What is wrong with a value, as "must be ...". Nothing if it is of its type.
    [[nodiscard]] std::optional<std::string> value_fault(std::string_view parameter,
                                                         std::string_view value) const;
};

/// Chooses each agent's metadata and profile from the sources that there are.
class Knowledge {
public:
    /// Reads every *.xml beneath the folders; an earlier folder wins. Throws InputError.
    explicit Knowledge(const std::vector<std::string>& overlay_folders = {});

    /// `installed` is what the agent printed for `meta-data`. Without that, the catalogue answers.
    /// Throws InputError if the agent's own profile is needed and faulty. `judged` skips the costly checks,
    /// for a text that has passed them before with the same answer from `has_site_overlay`.
    [[nodiscard]] Agent learn(const std::string& name, const std::optional<std::string>& installed,
                              bool judged = false) const;
    [[nodiscard]] bool has_site_overlay(std::string_view name) const { return site_overlays_.contains(name); }

private:
    struct Overlay {
        Profile profile;
        std::string file;
    };
    /// It adds to what a unit's name says, so it is read again for each unit.
    struct UnitOverlay {
        std::string listed;
        std::shared_ptr<const Source> source;
    };

    void read_overlay(const std::string& file, TextMap<Overlay>& found);
    [[nodiscard]] Agent learn_described_unit(const std::string& unit) const;

    TextMap<Overlay> site_overlays_;
    std::vector<UnitOverlay> unit_overlays_; ///< the first that names a unit wins
};

/// The agents in the compiled-in catalogue.
std::vector<std::string> catalogued_agents();

/// "; did you mean 'ocf:heartbeat:IPaddr2'?" for a typo in the type, or a wrong or missing provider. Or
/// nothing.
std::string suggest_agent(std::string_view name, const std::vector<std::string>& known);

} // namespace ocfkit::profiles
