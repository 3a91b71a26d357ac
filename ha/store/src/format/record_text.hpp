#pragma once

// A whole record as the text of a key, with the version of its format.

#include "json.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::format {

inline constexpr std::uint64_t version_written = 1;

/// An earlier release ignores vouchers, and as the master would find the node down while promises keep it at
/// work. So it must take such a node for one without a watchdog.
inline constexpr const char* vouched_watchdog = "has_vouched_watchdog";

template <class Value>
std::string record_to_text(const Value& value) {
    Json json = write(value);
    if constexpr (std::is_same_v<Value, Session>)
        if (!value.vouchers.empty() && json.erase("has_watchdog") > 0)
            json[vouched_watchdog] = true;
    json["format"] = version_written;
    // Only a name in a map can still be bad UTF-8.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Throws StoreError.
template <class Value>
Value record_from_text(std::string_view key, const std::string& text) {
    try {
        const Json json = Json::parse(text, nullptr, false);
        expect(json.is_object(), "is not a JSON object");
        const auto version = json.find("format");
        expect(version != json.end() && version->is_number_unsigned() && *version != 0,
               "has no format version");
        if (version->get<std::uint64_t>() > version_written)
            throw StoreError(fmt::format("the store's record '{}' has format {}, and this ocf-ha reads only "
                                         "format {}: upgrade it",
                                         printable(key), version->get<std::uint64_t>(), version_written));
        Value value;
        read(json, value);
        if constexpr (std::is_same_v<Value, Session>)
            if (const auto found = json.find(vouched_watchdog); found != json.end())
                read_member(vouched_watchdog, *found, value.has_watchdog);
        return value;
    } catch (const Damage& damage) {
        throw StoreError(fmt::format("the store's record '{}' is damaged: {} {}", printable(key),
                                     damage.path.empty() ? "it" : printable(damage.path), damage.cause));
    }
}

} // namespace ocfkit::ha::format
