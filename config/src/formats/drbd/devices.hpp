#pragma once

#include "draft.hpp"
#include "statements.hpp"

#include <map>
#include <set>

namespace ocfkit::config::drbd {

/// The hosts that a `resource` section gives a copy, with the section of each.
std::vector<std::pair<std::string, const Statement*>> hosts_of(const Statement& resource);

/// Whether drbdadm surely reads both places, so that they must agree.
bool are_read_together(Span left, Span right);

/// Finds which paths mean which volume of which resource.
class Devices {
public:
    explicit Devices(Draft& draft) : draft_(draft) {}

    /// Throws InputError.
    void add(const Statement& resource);

private:
    struct Volume {
        const Statement* device = nullptr;
        const Statement* disk = nullptr;
    };
    using Volumes = std::map<std::string, Volume>;
    struct Holder {
        std::string volume;
        Span span;
    };

    static void gather(const Statement& section, const std::string& number, Volumes& volumes);
    void add_device(const Statement& device, const std::string& host, const std::string& volume);
    void name(const std::string& path, const std::string& volume);

    Draft& draft_;
    TextMap<Holder> holders_; ///< by host and device
    std::set<std::string> ambiguous_;
    std::set<std::string> reported_;
};

} // namespace ocfkit::config::drbd
