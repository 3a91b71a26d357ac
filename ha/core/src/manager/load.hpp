#pragma once

// How loaded the nodes are, and which of several ways to load them is best.

#include "manager/scheduler_state.hpp"

#include <array>

namespace ocfkit::ha::manager {

/// One way to load the nodes: the mean and the peak of their CPU's load, and the same of their memory's.
using Row = std::array<double, 4>;

void add(Capacity& sum, Capacity part, int sign);
/// A size without cores takes all of the node's.
Capacity reservation(Capacity size, const Node& node);
/// The parts of the node's capacity that `use` takes.
Capacity share_of(Capacity use, const Node& node);
/// Drops the last digits, so that sums in a different order tie.
double rounded(double value);

Row row_of(std::span<const Capacity> shares);
/// TOPSIS: each row's closeness to the ideal one. Higher is better.
std::vector<double> closeness(std::span<const Row> rows);
/// The standard deviation of the nodes' loads, over their mean.
double imbalance_of(std::span<const Capacity> shares);

/// How good each online node is for something of this size. Higher is better.
std::vector<double> score_nodes(const SchedulerState& scheduler, Capacity size);

} // namespace ocfkit::ha::manager
