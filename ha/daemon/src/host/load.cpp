#include "host/load.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

/// The number that comes `distance` words after the label, or 0.
double number_after(const std::vector<std::string_view>& words, std::string_view label, int distance = 1) {
    const auto found = std::ranges::find(words, label);
    return words.end() - found > distance ? static_cast<double>(parse_integer(found[distance]).value_or(0))
                                          : 0;
}

} // namespace

Load LoadMeter::measure() {
    Load load;
    const auto memory_text = first_bytes("/proc/meminfo", 512);
    const auto memory = split(memory_text);
    load.capacity.memory = number_after(memory, "MemTotal:") * 1024;
    load.used.memory = load.capacity.memory - number_after(memory, "MemAvailable:") * 1024;

    // The columns are user, nice, system, idle, iowait, irq, softirq and steal.
    const auto ticks_text = first_bytes("/proc/stat", 512);
    const auto ticks = split(ticks_text);
    double busy = 0;
    for (const int column : {1, 2, 3, 6, 7, 8})
        busy += number_after(ticks, "cpu", column);
    const double all = busy + number_after(ticks, "cpu", 4) + number_after(ticks, "cpu", 5);
    load.capacity.cpu = static_cast<double>(std::max(::sysconf(_SC_NPROCESSORS_ONLN), 0L));
    if (all > all_ticks_)
        load.used.cpu = load.capacity.cpu * std::clamp((busy - busy_ticks_) / (all - all_ticks_), 0.0, 1.0);
    busy_ticks_ = busy;
    all_ticks_ = all;
    return load;
}

} // namespace ocfkit::ha
