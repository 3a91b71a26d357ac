// The order of a round.

#include "manager/phases.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha {
namespace manager {
namespace {

using enum ServiceState;

constexpr std::size_t most_answers = 64;
/// A round must end, since the same thread feeds the watchdog. The next round goes on with what is left.
constexpr int most_passes = 32;

void answer_commands(Board& board) {
    const auto& commands = board.situation.commands;
    auto& answers = board.ledger().answers;
    for (const auto& command : commands) {
        if (std::ranges::count(answers, command.id, &Answer::id) > 0)
            continue;
        const auto& answer = answers.emplace_back(obey(board, command));
        board.note(answer.accepted ? Note::Level::info : Note::Level::warning,
                   board.find(command.service) != nullptr ? command.service : std::string(),
                   fmt::format("command {}: {}", answer.accepted ? "accepted" : "refused",
                               join(answer.lines, "; ")));
    }
    // The answer to a command that is still queued is all that keeps it from being carried out twice.
    while (answers.size() > most_answers &&
           std::ranges::count(commands, answers.front().id, &Command::id) == 0)
        answers.erase(answers.begin());
}

/// What disarming waits for.
bool is_under_way(const Board& board, const Service& service) {
    if (service.record == nullptr)
        return false;
    return service.is_in(fence) || service.is_in(recovery) || service.is_moving() ||
           (board.is_own() && (service.has_target() || !service.record->sweep_node.empty()));
}

void complete_disarm(Board& board) {
    auto& disarm = *board.ledger().disarm;
    for (auto& service : board.services) {
        if (service.record == nullptr)
            continue;
        service.record->pending.reset();
        if (service.is_in(error) && disarm.freezes)
            continue;
        if (!board.is_own()) {
            service.record->failed_nodes.clear();
            service.record->running = false;
        }
        if (disarm.freezes && !service.is_in(freeze))
            board.change(service, freeze, "HA is disarmed");
    }
    if (!std::exchange(disarm.is_complete, true))
        board.note(Note::Level::warning, {},
                   "HA is disarmed: nothing is repaired or recovered until `ocf-ha arm`");
}

/// Repeats `pass` until it changes no state.
template <class Pass>
void settle(Board& board, Pass pass) {
    auto before = board.changes + 1;
    for (int done = 0; done < most_passes && std::exchange(before, board.changes) != board.changes; ++done) {
        pass();
        fence_nodes(board);
    }
}

void work_armed(Board& board) {
    settle(board, [&] {
        if (board.is_own())
            keep_records(board);
        for (auto& service : board.services)
            if (service.record != nullptr && service.requested != Requested::ignored)
                step(board, service);
    });
}

void work_disarmed(Board& board) {
    const auto under_way = [&](const Service& service) { return is_under_way(board, service); };
    std::vector<Service*> finishing;
    for (auto& service : board.services)
        if (under_way(service))
            finishing.push_back(&service);
    if (!finishing.empty() || board.is_own())
        settle(board, [&] {
            for (auto* service : finishing)
                if (!board.is_own() || under_way(*service))
                    step(board, *service);
        });
    if (board.is_own() ? std::ranges::none_of(board.services, under_way) : finishing.empty())
        complete_disarm(board);
}

void drop_stale_overrides(Board& board) {
    std::erase_if(board.ledger().overrides, [&](const auto& entry) {
        const auto found = board.deployment.services.find(entry.first);
        return found == board.deployment.services.end() || found->second.requested != entry.second.configured;
    });
}

void forget_gone_nodes(Board& board) {
    for (auto& [name, node] : board.nodes) {
        if (node.is_configured || node.facts->is_member || node.state == NodeState::fence)
            continue;
        const auto names_it = [&, gone = &node](const Service& service) {
            return service.record != nullptr &&
                   (service.node == gone || service.record->target == gone->name ||
                    service.record->sweep_node == gone->name);
        };
        if (std::ranges::none_of(board.services, names_it)) {
            board.ledger().nodes.erase(name);
            board.ledger().maintenance.erase(name);
        }
    }
}

/// Proxmox's master does nothing while its own node is being fenced.
bool master_stands_by(Board& board) {
    const auto state = board.node(board.situation.proxmox->master).state;
    return state != NodeState::online && state != NodeState::maintenance;
}

void run(Board& board, MasterMemory& memory) {
    if (!board.is_own()) {
        if (master_stands_by(board))
            return;
        if (!board.ledger().disarm)
            keep_records(board);
    }
    drop_stale_overrides(board);
    answer_commands(board);
    if (board.ledger().disarm) {
        work_disarmed(board);
    } else {
        rebalance(board, memory);
        work_armed(board);
    }
    if (board.is_own()) {
        forget_gone_nodes(board);
        record_holds(board);
    }
}

} // namespace
} // namespace manager

Round run_round(Ledger ledger, const Situation& situation, MasterMemory& memory) {
    manager::Board board(std::move(ledger), situation);
    manager::run(board, memory);
    return std::move(board.round);
}

Answer judge_command(const Ledger& ledger, const Situation& situation, const Command& command) {
    manager::Board board(ledger, situation);
    return manager::obey(board, command);
}

} // namespace ocfkit::ha
