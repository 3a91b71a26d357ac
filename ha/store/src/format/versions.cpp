#include <ocfkit/ha/versions.hpp>

#include "record_text.hpp"

#include <ocfkit/ha/client_events.hpp>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_versions = 20;
constexpr std::uint64_t most_archived_bytes = 64U << 20U;

std::string archive_key(std::uint64_t version) {
    return fmt::format("{}configuration/{}", archive_prefix, version);
}

std::vector<ConfigurationVersion> listed_in(const Store::Snapshot& snapshot) {
    const auto found = snapshot.entries.find(versions_key);
    if (found == snapshot.entries.end())
        return {};
    return format::record_from_text<format::Versions>(found->first, *found->second.value).versions;
}

/// An earlier release replaces the configuration without a word to the list, and archives nothing.
std::vector<ConfigurationVersion> ending_in(std::vector<ConfigurationVersion> versions,
                                            const std::optional<StoredConfiguration>& stored) {
    if (!versions.empty()) {
        if (stored && versions.back().version == stored->version &&
            versions.back().digest == digest(stored->text))
            return versions;
        versions.pop_back();
    }
    if (!stored)
        return {};
    std::erase_if(versions, [&](const auto& about) { return about.version >= stored->version; });
    versions.push_back(
        {.version = stored->version, .digest = digest(stored->text), .size = stored->text.size()});
    return versions;
}

/// The one in force and the one before it stay, whatever their size.
void drop_oldest(std::vector<ConfigurationVersion>& versions) {
    std::uint64_t bytes = 0;
    std::size_t kept = 1;
    for (; kept < std::min(versions.size(), most_versions); ++kept) {
        bytes += versions[versions.size() - 1 - kept].size;
        if (kept > 1 && bytes > most_archived_bytes)
            break;
    }
    versions.erase(versions.begin(), versions.end() - static_cast<std::ptrdiff_t>(kept));
}

} // namespace

KeptConfiguration new_version(std::uint64_t version, std::string text, std::string origin) {
    ConfigurationVersion about{version,           wall_time(),  user_at_host(),
                               std::move(origin), digest(text), text.size()};
    return {std::move(about), std::move(text)};
}

std::vector<ConfigurationVersion> versions_in(const Store::Snapshot& snapshot) {
    return ending_in(listed_in(snapshot), configuration_in(snapshot));
}

std::optional<std::string> text_of_version(Store& store, const Store::Snapshot& snapshot,
                                           const ConfigurationVersion& about, Milliseconds timeout) {
    auto stored = configuration_in(snapshot);
    if (!stored || stored->version != about.version) {
        const auto key = archive_key(about.version);
        const auto archived = store.read_archived(key, timeout);
        if (!archived)
            return std::nullopt;
        stored = format::record_from_text<StoredConfiguration>(key, *archived);
    }
    return digest(stored->text) == about.digest ? std::optional(std::move(stored->text)) : std::nullopt;
}

Store::Change put_in_force(const Store::Snapshot& snapshot, std::span<const KeptConfiguration> next) {
    const auto key = stored_key({Key::Kind::configuration});
    Store::Change change{{{key, revision_in(snapshot, key)}}};
    std::vector<ConfigurationVersion> listed;
    try {
        listed = listed_in(snapshot);
    } catch (const StoreError&) {
        listed.clear(); // a damaged list begins anew, and keeps no configuration out
    }
    for (const auto& about : listed)
        change.writes[archive_key(about.version)] = std::nullopt;

    auto outgoing = configuration_in(snapshot);
    auto versions = ending_in(std::move(listed), outgoing);
    std::erase_if(versions, [&](const auto& about) { return about.version >= next.front().about.version; });
    std::map<std::uint64_t, std::string_view> texts;
    if (outgoing)
        texts[outgoing->version] = outgoing->text;
    for (const auto& [about, text] : next) {
        versions.push_back(about);
        texts[about.version] = text;
    }
    drop_oldest(versions);
    for (const auto& about : versions) {
        change.writes.erase(archive_key(about.version));
        if (const auto text = texts.find(about.version); text != texts.end())
            change.writes[&about == &versions.back() ? key : archive_key(about.version)] =
                encode(StoredConfiguration{about.version, std::string(text->second)});
    }
    change.writes[std::string(versions_key)] = format::record_to_text(format::Versions{std::move(versions)});
    return change;
}

} // namespace ocfkit::ha
