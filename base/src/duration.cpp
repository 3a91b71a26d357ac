#include <ocfkit/base/duration.hpp>

#include <ocfkit/base/text.hpp>

#include <charconv>
#include <fmt/core.h>

namespace ocfkit {
namespace {

constexpr double second = 1000;
constexpr double minute = 60 * second;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;
constexpr double year = 365 * day;

std::optional<double> take_number(std::string_view& text) {
    if (text.empty() || text[0] < '0' || text[0] > '9')
        return std::nullopt;
    double number = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<double> with_unit(std::string_view text) {
    const auto number = take_number(text);
    if (!number)
        return std::nullopt;
    const auto unit = trim(text);
    if (unit.empty() || unit == "s" || is_one_of(unit, "sec secs second seconds"))
        return *number * second;
    if (is_one_of(unit, "ms msec"))
        return *number;
    if (is_one_of(unit, "us usec"))
        return *number / 1000;
    if (is_one_of(unit, "m min mins minute minutes"))
        return *number * minute;
    if (is_one_of(unit, "h hr hour hours"))
        return *number * hour;
    return std::nullopt;
}

std::optional<double> iso_period(std::string_view text) {
    std::optional<double> total;
    bool in_time = false;
    while (!text.empty()) {
        if (text[0] == 't' && !in_time) {
            in_time = true;
            text.remove_prefix(1);
        }
        const auto number = take_number(text);
        if (!number || text.empty())
            return std::nullopt;
        double unit = 0;
        switch (text[0]) {
        case 'y': unit = year; break;
        case 'w': unit = 7 * day; break;
        case 'd': unit = day; break;
        case 'h': unit = hour; break;
        case 'm': unit = in_time ? minute : 30 * day; break;
        case 's': unit = second; break;
        default: return std::nullopt;
        }
        total = total.value_or(0) + (*number * unit);
        text.remove_prefix(1);
    }
    return total;
}

} // namespace

std::optional<Milliseconds> parse_duration(std::string_view text) {
    const auto lowered = lower(trim(text));
    const auto length = lowered.starts_with('p') ? iso_period(lowered.substr(1)) : with_unit(lowered);
    if (!length || *length > 10 * year)
        return std::nullopt;
    return std::chrono::floor<Milliseconds>(std::chrono::duration<double, std::milli>(*length + 0.5));
}

std::string format_duration(Milliseconds duration) {
    const auto count = duration.count();
    if (count < 1000)
        return fmt::format("{}ms", count);
    if (count % 1000 == 0)
        return fmt::format("{}s", count / 1000);
    return fmt::format("{:.1f}s", static_cast<double>(count) / second);
}

} // namespace ocfkit
