#include "startup/seeding.hpp"

#include <fmt/core.h>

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

std::optional<Store::Change> Seeding::change_for(const Store::Snapshot& snapshot) {
    const auto stored = configuration_in(snapshot);
    if (stored && (stored->text == file_.text || stored->text != last_.text ||
                   std::to_string(stored->version) != last_.version))
        return std::nullopt;
    has_offered_ = true;
    const Key key{Key::Kind::configuration};
    auto next = std::make_shared<const Configuration>(
        Configuration{stored ? stored->version + 1 : 1, file_.text, file_.deployment});
    return encode(
        {.preconditions = {{key, stored ? stored->revision : 0}}, .writes = {{key, std::move(next)}}});
}

void Seeding::explain(const StoredConfiguration& stored, Log& log) const {
    if (stored.text != file_.text)
        log.warning(fmt::format("the stored configuration {0} counts, and not {1}, which differs from it. To "
                                "replace it, run 'ocf-ha apply {1}'",
                                stored.version, path_));
    else if (has_offered_)
        log.info(fmt::format("{} is stored as configuration {}", path_, stored.version));
    else
        log.info(fmt::format("{} is the same as the stored configuration {}", path_, stored.version));
}

} // namespace ocfkit::ha
