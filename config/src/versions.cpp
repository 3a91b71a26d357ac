#include <ocfkit/config/versions.hpp>

#include <ocfkit/base/text.hpp>

#include <charconv>
#include <fmt/core.h>
#include <stdexcept>

namespace ocfkit::config {
namespace {

Version parse_version(std::string_view text) {
    Version version{};
    const auto* next = text.data();
    const auto* end = next + text.size();
    for (auto& part : version) {
        const auto [after, error] = std::from_chars(next, end, part);
        if (error != std::errc() || part < 0 || (after != end && *after != '.'))
            break;
        if (after == end)
            return version;
        next = after + 1;
    }
    throw std::invalid_argument(fmt::format("'{}' is not a version, such as 2.1 or 0.11.5", text));
}

} // namespace

void Versions::set(std::string_view tool, std::string_view version) {
    if (!is_one_of(tool, "pcs crmsh pacemaker"))
        throw std::invalid_argument(fmt::format("'{}' is not one of pcs, crmsh and pacemaker", tool));
    if (tool == "pcs")
        pcs = parse_version(version);
    else
        (tool == "crmsh" ? crmsh : pacemaker) = parse_version(version);
}

} // namespace ocfkit::config
