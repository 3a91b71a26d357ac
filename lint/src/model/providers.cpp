#include "providers.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

using profiles::ValueType;

constexpr std::size_t most_links = 40;
/// More providers of one thing than this are duplicates, and are reported as such.
constexpr std::size_t most_offers = 64;

std::vector<Offer> open_to(ResourceId id, const Variant& variant, const std::vector<Offer>& offers) {
    std::vector<Offer> open;
    for (auto offer = offers.begin(); offer != offers.end() && open.size() < most_offers; ++offer)
        if (offer->id != id && !(offer->variant->nodes & variant.nodes).empty())
            open.push_back(*offer);
    return open;
}

} // namespace

Providers::Providers(const Structure& structure, const Instances& instances) {
    std::vector<Offer> offers;
    for (const auto id : structure.leaves())
        for (const auto& variant : instances.variants(id))
            for (const auto& provision : variant.instance.provisions)
                (provision.alias_of.empty() ? offers : links_[provision.value.text])
                    .push_back({id, &variant, &provision});
    // A link that is made through another link is also known by its real path.
    for (const auto& [path, makers] : Offers(links_))
        if (auto real = follow_links(makers.front().provision->value).path; real != path)
            links_.emplace(std::move(real), makers);

    for (const auto& offer : offers) {
        const auto* declared = offer.provision->declared;
        by_kind_[declared->kind][follow_links(offer.provision->value).path].push_back(offer);
        if (!declared->guess)
            continue;
        auto same = std::ranges::find(guessable_, declared, [](const auto& entry) { return entry.first; });
        if (same == guessable_.end())
            same = guessable_.insert(same, {declared, {}});
        same->second.push_back(offer);
    }
}

Providers::Route Providers::follow_links(const profiles::Item& item) const {
    Route route{item.text};
    if (links_.empty() || !profiles::is_path(item.type))
        return route;
    auto& path = route.path;
    for (std::size_t end = 0; end < path.size() && route.links.size() < most_links;) {
        end = std::min(path.find('/', end + 1), path.size());
        const auto link = links_.find(std::string_view(path).substr(0, end));
        if (link == links_.end() || (end == path.size() && item.type == ValueType::link))
            continue;
        route.links.push_back(&link->second);
        path =
            profiles::normalise(item.type, link->second.front().provision->alias_of + path.substr(end)).text;
        end = 0;
    }
    return route;
}

profiles::Resolver Providers::resolver() const {
    if (links_.empty())
        return {};
    return [this](const profiles::Item& item) { return std::vector{follow_links(item).path}; };
}

Supply Providers::closest(ResourceId id, const Variant& variant, const profiles::Need& need,
                          std::string value) const {
    const auto kind = by_kind_.find(need.declared->kind);
    if (kind == by_kind_.end())
        return {};
    std::optional at = std::move(value);
    if (need.declared->above)
        at = profiles::enclosing(need.value.type, *at);
    for (; at && *at != "/dev"; at = profiles::enclosing(need.value.type, *at))
        if (const auto found = kind->second.find(*at); found != kind->second.end())
            if (auto offers = open_to(id, variant, found->second); !offers.empty())
                return {std::move(offers)};
    return {};
}

Supply Providers::guess(ResourceId id, const profiles::Need& need) const {
    Supply supply{.guessed = true};
    for (const auto& [declared, offers] : guessable_)
        if (declared->kind == need.declared->kind && declared->guess &&
            declared->guess->matches(need.value.text)) {
            // Of very many, those that are written nearest are the likeliest.
            const auto count = static_cast<std::ptrdiff_t>(std::min(offers.size(), most_offers));
            const auto nearest = std::ranges::lower_bound(offers, id, {}, &Offer::id) - offers.begin();
            const auto first =
                std::clamp<std::ptrdiff_t>(nearest - (count / 2), 0, std::ssize(offers) - count);
            std::copy_n(offers.begin() + first, count, std::back_inserter(supply.offers));
        }
    return supply;
}

void Providers::add_beneath(ResourceId id, const Variant& variant, const profiles::Need& need,
                            const std::string& path, std::vector<Supply>& supplies) const {
    const auto kind = by_kind_.find(need.declared->kind);
    if (kind == by_kind_.end())
        return;
    auto& sorted = sorted_[kind->first];
    if (sorted.empty())
        for (const auto& [value, offers] : kind->second)
            sorted.emplace(value, &offers);
    const auto folder = path + "/";
    for (auto at = sorted.lower_bound(folder);
         at != sorted.end() && at->first.starts_with(folder) && supplies.size() < most_offers; ++at)
        if (auto offers = open_to(id, variant, *at->second); !offers.empty())
            supplies.push_back({std::move(offers)});
}

std::vector<Supply> Providers::supply(ResourceId id, const Variant& variant,
                                      const profiles::Need& need) const {
    std::vector<Supply> supplies;
    if (const auto addresses = by_kind_.find("address");
        need.declared->via && (addresses == by_kind_.end() || !addresses->second.contains(need.via)))
        return supplies;
    auto route = follow_links(need.value);
    if (need.declared->beneath)
        add_beneath(id, variant, need, route.path, supplies);
    auto provider = closest(id, variant, need, std::move(route.path));
    if (!route.links.empty()) {
        // The link's own resource answers for all that it leads to, short of a deeper mount.
        if (auto makers = open_to(id, variant, *route.links.front()); !makers.empty())
            supplies.push_back({std::move(makers)});
        const auto& target = route.links.back()->front().provision->alias_of;
        if (!provider.offers.empty() &&
            profiles::path_contains(provider.offers.front().provision->value.text, target))
            return supplies;
    }
    if (provider.offers.empty())
        provider = guess(id, need);
    if (!provider.offers.empty())
        supplies.push_back(std::move(provider));
    return supplies;
}

} // namespace ocfkit::lint
