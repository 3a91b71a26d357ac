#include "startup/seeding.hpp"

#include <ocfkit/ha/versions.hpp>

#include <fmt/core.h>
#include <set>
#include <tuple>

namespace ocfkit::ha {

LastStart read_last_start(const StateFile& file, Log& log) {
    try {
        if (const auto fields = file.read(3); fields && !fields->empty())
            return {fields->at(0), fields->at(1), fields->at(2)};
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, so an edit of the configuration's file goes unnoticed", error.what()));
    }
    return {};
}

void write_last_start(const StateFile& file, const LastStart& start, Log& log) {
    try {
        file.write({start.node, start.text, start.version});
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, so the next edit of the configuration's file needs 'ocf-ha apply'",
                                error.what()));
    }
}

bool Seeding::file_is_edit_of(std::uint64_t version, const std::string& text) const {
    return sources_.file && text != sources_.file->text && text == sources_.last.text &&
           std::to_string(version) == sources_.last.version;
}

Arrival Seeding::arrival(std::string owner) const {
    const auto& [file, applied] = std::tie(sources_.file, sources_.applied);
    Arrival arrival{.owner = std::move(owner)};
    std::set<std::string> nodes;
    const auto take_nodes = [&](const Configuration& configuration) {
        for (const auto& node : configuration.deployment.get()->nodes)
            nodes.insert(node.name);
    };
    if (const auto& offered = applied ? applied : file) {
        arrival.version = applied ? applied->version : 0;
        arrival.text = offered->text;
        take_nodes(*offered);
    }
    if (applied && file_is_edit_of(applied->version, applied->text))
        take_nodes(*file);
    arrival.nodes.assign(nodes.begin(), nodes.end());
    return arrival;
}

std::optional<StoredConfiguration> Seeding::successor_of(const std::optional<StoredConfiguration>& stored) {
    const auto& [file, applied] = std::tie(sources_.file, sources_.applied);
    // A lone node has applied nothing that its store did not hold, so an older version is a backup's.
    if (applied && (!stored || (sources_.is_alone && stored->version < applied->version))) {
        has_offered_applied_ = true;
        return StoredConfiguration{applied->version, applied->text};
    }
    if (stored && !file_is_edit_of(stored->version, stored->text))
        return std::nullopt;
    if (!file)
        throw StoreError(
            fmt::format("the store holds no configuration, and {} cannot be used", sources_.path));
    has_offered_file_ = true;
    return StoredConfiguration{stored ? stored->version + 1 : 1, file->text};
}

std::optional<Store::Change> Seeding::change_for(const Store::Snapshot& snapshot) {
    const auto next = successor_of(configuration_in(snapshot));
    if (!next)
        return std::nullopt;
    const bool is_file = sources_.file && next->text == sources_.file->text;
    return put_in_force(snapshot, std::array{new_version(next->version, next->text,
                                                         is_file ? sources_.path + ", at a daemon's start"
                                                                 : "what the node had last applied")});
}

void Seeding::explain(const StoredConfiguration& stored) const {
    if (has_offered_applied_)
        log_.warning(
            fmt::format("the store had lost configuration {}, which this node last applied, so that was "
                        "stored again",
                        sources_.applied->version));
    if (!sources_.file)
        log_.info(fmt::format("the stored configuration {} counts", stored.version));
    else if (stored.text != sources_.file->text)
        log_.warning(
            fmt::format("the stored configuration {} counts, and not {}, which differs from it and may be "
                        "out of date. This node keeps the one in force as {}",
                        stored.version, sources_.path, sources_.applied_copy));
    else if (has_offered_file_)
        log_.info(fmt::format("{} is stored as configuration {}", sources_.path, stored.version));
    else
        log_.info(
            fmt::format("{} is the same as the stored configuration {}", sources_.path, stored.version));
}

} // namespace ocfkit::ha
