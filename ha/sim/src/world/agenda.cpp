#include "world/agenda.hpp"

#include <algorithm>

namespace ocfkit::ha::sim {

void Agenda::after(Milliseconds delay, std::function<void()> task) {
    queue_.push_back({now_ + delay, ++last_order_, std::move(task)});
    std::push_heap(queue_.begin(), queue_.end(), std::greater{});
}

void Agenda::run_next() {
    std::pop_heap(queue_.begin(), queue_.end(), std::greater{});
    const auto entry = std::move(queue_.back());
    queue_.pop_back();
    now_ = entry.time;
    entry.task();
}

void Agenda::record(std::string_view who, std::string text) {
    timeline_.push_back({now_, std::string(who), std::move(text)});
    stir();
}

} // namespace ocfkit::ha::sim
