#include "agents/unanswered_calls.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_unanswered_calls = 50;

} // namespace

void UnansweredCalls::show_with(Show show) {
    const std::lock_guard lock(mutex_);
    show_ = std::move(show);
}

void UnansweredCalls::note(const Fields& words) {
    if (words.size() != 4)
        return;
    const auto service = words[0].substr(0, words[0].find('.'));
    const Problem problem{
        printable(fmt::format("{} on {}: its agent {} has called `{}`, which ocf-ha cannot answer: {}",
                              words[0], node_, words[1], words[2], words[3])),
        printable(fmt::format("turn off what the agent needs this call for, and then run `ocf-ha cleanup {}`",
                              service))};
    const std::lock_guard lock(mutex_);
    if (entries_.size() >= most_unanswered_calls ||
        !entries_.try_emplace(words[1] + " " + words[2], Entry{service, problem}).second)
        return;
    log_.write({LogEntry::Level::warning, service, problem.why});
    show();
}

void UnansweredCalls::follow(const View& view) {
    const auto is_over = [&](const auto& entry) {
        const auto& service = entry.second.service;
        const auto cleans_it = [&](const Chore& chore) {
            return chore.kind == Chore::Kind::cleanup && chore.service == service &&
                   chore.nodes.contains(node_);
        };
        return (view.configuration.value &&
                !view.configuration.value->deployment.get()->services.contains(service)) ||
               (view.manager_status.value &&
                std::ranges::any_of(view.manager_status.value->chores, cleans_it));
    };
    const std::lock_guard lock(mutex_);
    if (std::erase_if(entries_, is_over) > 0)
        show();
}

void UnansweredCalls::show() {
    std::vector<Problem> problems;
    for (const auto& [call, entry] : entries_)
        problems.push_back(entry.problem);
    if (show_)
        show_(std::move(problems));
}

} // namespace ocfkit::ha
