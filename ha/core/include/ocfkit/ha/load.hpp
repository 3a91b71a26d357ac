#pragma once

// The arithmetic of load: which of several ways to load the nodes is best. Every node must have a capacity.

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha {

void add(Capacity& sum, Capacity part, int sign = 1);
/// What a service of this size takes of a node. A size without cores takes all of the node's.
Capacity reservation(Capacity size, Capacity node);
/// Drops the last digits, so that sums in a different order tie.
double rounded(double value);

/// How good each node is for a service of this size. Higher is better.
std::vector<double> score_nodes(std::span<const Load> nodes, Capacity size);

/// The standard deviation of the nodes' loads, over their mean.
double imbalance_of(std::span<const Load> nodes);

/// Moves some use from one node to another, each given by its index.
struct Shift {
    std::size_t from = 0;
    std::size_t to = 0;
    Capacity use;
};

std::vector<Load> after_shift(std::span<const Load> nodes, const Shift& shift);
/// The index of the shift that leaves the nodes most even, or of the first of several that tie.
std::size_t best_shift(std::span<const Load> nodes, std::span<const Shift> shifts, Scheduling::Method method);

} // namespace ocfkit::ha
