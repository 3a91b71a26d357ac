#include <ocfkit/ha/load.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace ocfkit::ha {
namespace {

/// One way to load the nodes: the mean and the peak of their CPU's load, and the same of their memory's.
using Row = std::array<double, 4>;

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

/// The parts of a node's capacity that `use` takes.
Capacity share_of(Capacity use, const Load& node) {
    return {use.cpu / node.capacity.cpu, use.memory / node.capacity.memory};
}

Spread spread_of(std::span<const Load> nodes) {
    Spread spread;
    for (const auto& node : nodes)
        spread.raise({}, share_of(node.used, node));
    return spread;
}

double square(double value) {
    return value * value;
}

/// TOPSIS: each row's closeness to the ideal one. Higher is better.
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

} // namespace

void add(Capacity& sum, Capacity part, int sign) {
    sum.cpu += sign * part.cpu;
    sum.memory += sign * part.memory;
}

Capacity reservation(Capacity size, Capacity node) {
    return {size.cpu > 0 ? size.cpu : node.cpu, size.memory};
}

double rounded(double value) {
    constexpr double scale = 1e12;
    return std::round(value * scale) / scale;
}

std::vector<double> score_nodes(std::span<const Load> nodes, Capacity size) {
    const auto before = spread_of(nodes);
    std::vector<Row> rows;
    rows.reserve(nodes.size());
    for (const auto& node : nodes) {
        auto share = share_of(node.used, node);
        add(share, share_of(reservation(size, node.capacity), node));
        auto after = before;
        after.raise(share_of(node.used, node), share);
        rows.push_back(after.row(nodes.size()));
    }
    return closeness(rows);
}

double imbalance_of(std::span<const Load> nodes) {
    const auto count = static_cast<double>(nodes.size());
    const auto load_of = [](const Load& node) {
        const auto share = share_of(node.used, node);
        return (share.cpu + share.memory) / 2;
    };
    double sum = 0;
    for (const auto& node : nodes)
        sum += load_of(node);
    if (sum <= 0)
        return 0;
    const auto mean = sum / count;
    double squares = 0;
    for (const auto& node : nodes)
        squares += square(load_of(node) - mean);
    return std::sqrt(squares / count) / mean;
}

std::vector<Load> after_shift(std::span<const Load> nodes, const Shift& shift) {
    std::vector<Load> after(nodes.begin(), nodes.end());
    auto& left = after[shift.from].used;
    left = {std::max(left.cpu - shift.use.cpu, 0.0), std::max(left.memory - shift.use.memory, 0.0)};
    add(after[shift.to].used, shift.use);
    return after;
}

std::size_t best_shift(std::span<const Load> nodes, std::span<const Shift> shifts,
                       Scheduling::Method method) {
    std::vector<double> scores;
    if (method == Scheduling::Method::topsis) {
        std::vector<Row> rows;
        for (const auto& shift : shifts)
            rows.push_back(spread_of(after_shift(nodes, shift)).row(nodes.size()));
        scores = closeness(rows);
    } else {
        for (const auto& shift : shifts)
            scores.push_back(-rounded(imbalance_of(after_shift(nodes, shift))));
    }
    return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
}

} // namespace ocfkit::ha
