#pragma once

#include "model.hpp"

#include <map>

namespace ocfkit::lint {

/// What a reader could not know, and had to assume. Each such thing has its own finding, and causes no other.
class Doubts {
public:
    explicit Doubts(const Model& model);

    /// False if the finding may only follow from what is unknown. One that stands learns what it rests on.
    bool weigh(Finding& finding) const;

private:
    void index(const std::vector<config::Setting>& settings);
    void index(const config::SettingSets& sets);
    [[nodiscard]] bool shows_unknown_value(const Finding& finding) const;
    [[nodiscard]] bool is_unsettled(const Finding& finding) const;
    [[nodiscard]] bool is_within_group(const Finding& finding) const;
    void name_versions(Finding& finding) const;

    const Model& model_;
    std::map<std::pair<const Source*, std::uint32_t>, bool> unknown_; ///< by place: whether its name is too
    std::unordered_set<std::string_view> unsettled_;
    std::unordered_set<std::string_view> untied_;
    std::unordered_multimap<std::string_view, const config::VersionNote*> notes_;
    bool may_lack_provider_ = false;
};

} // namespace ocfkit::lint
