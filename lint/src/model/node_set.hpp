#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace ocfkit::lint {

/// A set of a cluster's nodes, by index. Up to 64 nodes need no allocation.
class NodeSet {
public:
    NodeSet() = default;
    static NodeSet none_of(std::size_t nodes) {
        NodeSet set;
        set.rest_.resize(nodes > 0 ? (nodes - 1) / 64 : 0);
        return set;
    }
    static NodeSet all_of(std::size_t nodes) {
        auto set = none_of(nodes);
        for (std::size_t at = 0; at * 64 < nodes; ++at)
            set.word(at) = nodes - (at * 64) >= 64 ? ~std::uint64_t{0} : bit(nodes) - 1;
        return set;
    }

    void insert(std::size_t node) { word(node / 64) |= bit(node); }
    [[nodiscard]] bool contains(std::size_t node) const { return (word(node / 64) & bit(node)) != 0; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::size_t size() const {
        std::size_t count = 0;
        for (std::size_t at = 0; at <= rest_.size(); ++at)
            count += static_cast<std::size_t>(std::popcount(word(at)));
        return count;
    }
    /// The lowest member of a set that has one.
    [[nodiscard]] std::size_t first() const {
        std::size_t at = 0;
        while (word(at) == 0)
            ++at;
        return (at * 64) + static_cast<std::size_t>(std::countr_zero(word(at)));
    }

    friend NodeSet operator&(NodeSet left, const NodeSet& right) {
        return std::move(left).combine(right, [](auto ours, auto theirs) { return ours & theirs; });
    }
    friend NodeSet operator|(NodeSet left, const NodeSet& right) {
        return std::move(left).combine(right, [](auto ours, auto theirs) { return ours | theirs; });
    }
    friend NodeSet operator-(NodeSet left, const NodeSet& right) {
        return std::move(left).combine(right, [](auto ours, auto theirs) { return ours & ~theirs; });
    }

private:
    static std::uint64_t bit(std::size_t node) { return std::uint64_t{1} << (node % 64); }
    std::uint64_t& word(std::size_t at) { return at == 0 ? first_ : rest_[at - 1]; }
    [[nodiscard]] std::uint64_t word(std::size_t at) const { return at == 0 ? first_ : rest_[at - 1]; }

    template <class Operation>
    NodeSet combine(const NodeSet& other, Operation operation) && {
        for (std::size_t at = 0; at <= rest_.size(); ++at)
            word(at) = operation(word(at), other.word(at));
        return std::move(*this);
    }

    std::uint64_t first_ = 0;
    std::vector<std::uint64_t> rest_;
};

} // namespace ocfkit::lint
