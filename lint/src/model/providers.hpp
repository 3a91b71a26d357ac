#pragma once

#include "instances.hpp"

#include <ocfkit/profiles/sameness.hpp>

namespace ocfkit::lint {

struct Offer {
    ResourceId id = 0;
    const Variant* variant = nullptr;
    const profiles::Provision* provision = nullptr;
};

/// The resources that could meet one need. Any one of them is enough.
struct Supply {
    std::vector<Offer> offers;
    bool guessed = false;
};

/// Who provides what.
class Providers {
public:
    Providers(const Structure& structure, const Instances& instances);

    /// What a need rests on directly: each managed symbolic link on the way, and the closest provider.
    [[nodiscard]] std::vector<Supply> supply(ResourceId id, const Variant& variant,
                                             const profiles::Need& need) const;
    /// Resolves paths through managed symbolic links. Empty if there are none.
    [[nodiscard]] profiles::Resolver resolver() const;

private:
    using Offers = TextMap<std::vector<Offer>>;

    struct Route {
        std::string path;
        std::vector<const std::vector<Offer>*> links;
    };
    [[nodiscard]] Route follow_links(const profiles::Item& item) const;
    [[nodiscard]] Supply closest(ResourceId id, const Variant& variant, const profiles::Need& need,
                                 std::string value) const;
    [[nodiscard]] Supply guess(ResourceId id, const profiles::Need& need) const;
    void add_beneath(ResourceId id, const Variant& variant, const profiles::Need& need,
                     const std::string& path, std::vector<Supply>& supplies) const;

    TextMap<Offers> by_kind_;
    mutable TextMap<std::map<std::string_view, const std::vector<Offer>*>>
        sorted_; ///< built when first needed
    Offers links_;
    std::vector<std::pair<const profiles::Provides*, std::vector<Offer>>> guessable_;
};

} // namespace ocfkit::lint
