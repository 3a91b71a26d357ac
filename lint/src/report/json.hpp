#pragma once

#include <nlohmann/json.hpp>

namespace ocfkit::lint {

using Json = nlohmann::ordered_json;

/// On one line. An input's bad UTF-8 is replaced, since JSON cannot hold it.
inline std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace ocfkit::lint
