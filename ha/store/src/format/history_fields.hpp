#pragma once

// The stored names in the list of configurations, and in a backup. They never change.

#include "fields.hpp"

#include <ocfkit/ha/backup.hpp>

namespace ocfkit::ha::format {

struct Versions {
    std::vector<ConfigurationVersion> versions;
};

void fields(Of<ConfigurationVersion>, auto field) {
    field("version", &ConfigurationVersion::version);
    field("time", &ConfigurationVersion::time);
    field("by", &ConfigurationVersion::by);
    field("origin", &ConfigurationVersion::origin);
    field("digest", &ConfigurationVersion::digest);
    field("size", &ConfigurationVersion::size);
}

void fields(Of<Versions>, auto field) {
    field("versions", &Versions::versions);
}

void fields(Of<KeptConfiguration>, auto field) {
    field("about", &KeptConfiguration::about);
    field("text", &KeptConfiguration::text);
}

void fields(Of<Backup>, auto field) {
    field("time", &Backup::time);
    field("configurations", &Backup::configurations);
    field("overrides", &Backup::overrides);
    field("maintenance", &Backup::maintenance);
    field("was_disarmed", &Backup::was_disarmed);
    field("attributes", &Backup::attributes);
    field("events", &Backup::events);
}

} // namespace ocfkit::ha::format
