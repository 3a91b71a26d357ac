#pragma once

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/runtime/host.hpp>

namespace ocfkit::runtime {

/// What one agent printed for `meta-data`, kept in the run folder: a call of that can take 200 ms.
/// A cache that cannot be used safely is simply not used.
class MetadataCache {
public:
    /// Under a site overlay the agent's own profile is not judged, so that answer serves no caller without.
    MetadataCache(const Settings& settings, const InstalledAgent& agent, bool has_site_overlay);

    [[nodiscard]] std::optional<std::string> load() const;
    /// Only for a text that was judged and found sound.
    void store(std::string_view printed) const;

private:
    Descriptor folder_;
    std::string name_;
    std::string heading_;
};

} // namespace ocfkit::runtime
