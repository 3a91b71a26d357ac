#include "manager/load.hpp"

#include <algorithm>
#include <cmath>

namespace ocfkit::ha::manager {
namespace {

/// Memory cannot be overcommitted as CPU time can, and a peak hurts more than a mean.
constexpr Row weights = {1.0 / 18, 2.0 / 18, 5.0 / 18, 10.0 / 18};

struct Spread {
    Capacity squares;
    Capacity peak;

    /// One node's share rises.
    void raise(Capacity from, Capacity to) {
        squares.cpu += to.cpu * to.cpu - from.cpu * from.cpu;
        squares.memory += to.memory * to.memory - from.memory * from.memory;
        peak = {std::max(peak.cpu, to.cpu), std::max(peak.memory, to.memory)};
    }

    [[nodiscard]] Row row(std::size_t node_count) const {
        const auto count = static_cast<double>(node_count);
        return {rounded(1 + std::sqrt(squares.cpu / count)), rounded(1 + peak.cpu),
                rounded(1 + std::sqrt(squares.memory / count)), rounded(1 + peak.memory)};
    }
};

Spread spread_of(std::span<const Capacity> shares) {
    Spread spread;
    for (const auto share : shares)
        spread.raise({}, share);
    return spread;
}

double square(double value) {
    return value * value;
}

} // namespace

void add(Capacity& sum, Capacity part, int sign) {
    sum.cpu += sign * part.cpu;
    sum.memory += sign * part.memory;
}

Capacity reservation(Capacity size, const Node& node) {
    return {size.cpu > 0 ? size.cpu : node.capacity.cpu, size.memory};
}

Capacity share_of(Capacity use, const Node& node) {
    return {use.cpu / node.capacity.cpu, use.memory / node.capacity.memory};
}

double rounded(double value) {
    constexpr double scale = 1e12;
    return std::round(value * scale) / scale;
}

Row row_of(std::span<const Capacity> shares) {
    return spread_of(shares).row(shares.size());
}

std::vector<double> closeness(std::span<const Row> rows) {
    if (rows.empty())
        return {};
    Row scale{};
    Row ideal = rows.front();
    Row worst = rows.front();
    for (std::size_t column = 0; column < scale.size(); ++column) {
        double squares = 0;
        for (const auto& row : rows) {
            squares += square(row[column]);
            ideal[column] = std::min(ideal[column], row[column]);
            worst[column] = std::max(worst[column], row[column]);
        }
        scale[column] = weights[column] / std::sqrt(squares);
    }
    const auto distance = [&](const Row& one, const Row& other) {
        double squares = 0;
        for (std::size_t column = 0; column < scale.size(); ++column)
            squares += square((one[column] - other[column]) * scale[column]);
        return std::sqrt(squares);
    };
    std::vector<double> scores;
    scores.reserve(rows.size());
    for (const auto& row : rows) {
        const auto from_worst = distance(row, worst);
        scores.push_back(from_worst > 0 ? from_worst / (from_worst + distance(row, ideal)) : 0);
    }
    return scores;
}

double imbalance_of(std::span<const Capacity> shares) {
    const auto count = static_cast<double>(shares.size());
    const auto load_of = [](Capacity share) { return (share.cpu + share.memory) / 2; };
    double sum = 0;
    for (const auto share : shares)
        sum += load_of(share);
    if (sum <= 0)
        return 0;
    const auto mean = sum / count;
    double squares = 0;
    for (const auto share : shares)
        squares += square(load_of(share) - mean);
    return std::sqrt(squares / count) / mean;
}

std::vector<double> score_nodes(const SchedulerState& scheduler, Capacity size) {
    if (scheduler.load_model == Scheduling::Load::basic) {
        std::vector<double> scores;
        scores.reserve(scheduler.online.size());
        for (const auto* node : scheduler.online)
            scores.push_back(-node->occupants);
        return scores;
    }
    std::vector<Capacity> shares;
    shares.reserve(scheduler.online.size());
    for (const auto* node : scheduler.online) {
        auto use = node->reserved;
        if (scheduler.load_model == Scheduling::Load::dynamic)
            add(use, node->facts->load.used, 1);
        shares.push_back(share_of(use, *node));
    }
    const auto before = spread_of(shares);
    std::vector<Row> rows;
    rows.reserve(shares.size());
    for (const auto* node : scheduler.online) {
        auto share = shares[*node->place];
        add(share, share_of(reservation(size, *node), *node), 1);
        auto after = before;
        after.raise(shares[*node->place], share);
        rows.push_back(after.row(shares.size()));
    }
    return closeness(rows);
}

} // namespace ocfkit::ha::manager
