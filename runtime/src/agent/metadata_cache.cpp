#include "agent/metadata_cache.hpp"

#include "process/capture.hpp"
#include "run_folder.hpp"

#include <ocfkit/base/system.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

Descriptor open_cache(const Settings& settings) {
    try {
        return open_private_folder(settings.run_folder, "metadata");
    } catch (const Refusal&) {
        return {};
    }
}

/// Stands for all that the answer depends on: the file, and the variables that defaults are made from.
std::string heading_for(const Settings& settings, const InstalledAgent& agent) {
    auto basis = fmt::format("{}\n{}\n{}", agent.path, agent.stamp, settings.ocf_root);
    for (const char* name : {"HA_RSCTMP", "HA_VARRUN", "HA_VARLIB", "OCF_FUNCTIONS_DIR"})
        if (const auto value = environment_variable(name))
            basis += fmt::format("\n{}={}", name, *value);
    return fmt::format("ocfkit-metadata 1 {}\n", digest(basis));
}

} // namespace

MetadataCache::MetadataCache(const Settings& settings, const InstalledAgent& agent, bool has_site_overlay)
    : folder_(open_cache(settings)), name_(digest(agent.path) + (has_site_overlay ? "-overlaid" : "")),
      heading_(heading_for(settings, agent)) {}

std::optional<std::string> MetadataCache::load() const {
    const Descriptor file(::openat(folder_.get(), name_.c_str(), O_RDONLY | O_CLOEXEC));
    const auto text = read_all(file.get(), 2 * most_output).value_or("");
    // The digest at the end shows that a crash has not cut the file short.
    const auto seal_size = digest("").size();
    if (!text.starts_with(heading_) || text.size() < heading_.size() + seal_size)
        return std::nullopt;
    auto printed = text.substr(heading_.size(), text.size() - heading_.size() - seal_size);
    return text.ends_with(digest(printed)) ? std::optional(std::move(printed)) : std::nullopt;
}

void MetadataCache::store(std::string_view printed) const {
    // A reader that meets a half-written file finds its seal wrong, and asks the agent.
    const Descriptor file(
        ::openat(folder_.get(), name_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
    write_all(file.get(), fmt::format("{}{}{}", heading_, printed, digest(printed)));
}

} // namespace ocfkit::runtime
