#include "store/applied_configurations.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr std::string_view consequence =
    "What it started and the present configuration lacks is neither watched nor stopped: look for it with "
    "'ocf-run ps'";

bool are_same(const Configurations& left, const Configurations& right) {
    return std::ranges::equal(left, right, [](const auto& one, const auto& other) {
        return one->version == other->version && one->text == other->text;
    });
}

} // namespace

Validation revalidate(const Validator& validator, std::uint64_t version, const std::string& text,
                      const Configurations& known) {
    for (const auto& other : known)
        if (other && other->text == text)
            return {other->version == version ? other
                                              : std::make_shared<const Configuration>(
                                                    Configuration{version, text, other->deployment})};
    try {
        return validator.validate_stored(Source(fmt::format("configuration-{}.toml", version), text),
                                         version);
    } catch (const std::exception& error) {
        return {.fault = mask_embedded(error.what())};
    }
}

Configurations AppliedConfigurations::load(const Validator& validator, const Configurations& known) {
    Configurations loaded;
    try {
        const auto fields = file_.read(2).value_or(Fields());
        for (std::size_t at = 0; at < fields.size(); at += 2) {
            const auto version = static_cast<std::uint64_t>(parse_integer(fields[at]).value_or(0));
            const auto validation = revalidate(validator, version, fields[at + 1], known);
            if (validation.configuration)
                loaded.push_back(validation.configuration);
            else
                log_.error(fmt::format("configuration {}, which this node ran, no longer validates: {}. {}",
                                       version, validation.fault, consequence));
        }
        written_ = loaded;
    } catch (const InputError& error) {
        log_.error(fmt::format("the configuration that this node last ran is lost: {}. {}", error.what(),
                               consequence));
    }
    return loaded;
}

void AppliedConfigurations::persist(Configurations configurations) {
    unwritten_ = std::move(configurations);
    retry();
}

void AppliedConfigurations::retry() {
    if (!unwritten_)
        return;
    try {
        if (!written_ || !are_same(*written_, *unwritten_)) {
            Fields fields;
            for (const auto& configuration : *unwritten_)
                fields.insert(fields.end(), {std::to_string(configuration->version), configuration->text});
            file_.write(fields);
        }
        if (const auto& text = unwritten_->back()->text; first_bytes(copy_, text.size() + 1) != text)
            replace_file(copy_, text, {.mode = 0600});
        written_ = std::exchange(unwritten_, std::nullopt);
        outage_.end(file_.path + " is written again");
    } catch (const InputError& error) {
        outage_.begin(fmt::format("{}. Services run on, but do not change the configuration and restart the "
                                  "daemon until this is mended",
                                  error.what()));
    }
}

} // namespace ocfkit::ha
