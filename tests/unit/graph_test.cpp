#include "lint/src/model/graph.hpp"

#include <doctest/doctest.h>
#include <random>

using namespace ocfkit::lint;

TEST_CASE("reachability agrees with the transitive closure") {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        const auto size = static_cast<Vertex>(2 + (random() % 24));
        const auto any = [&] { return static_cast<Vertex>(random() % size); };
        GraphPlan plan{size};
        std::vector<std::uint32_t> closure(size);
        for (auto joins = random() % size; joins > 0; --joins) {
            std::vector<Vertex> from{any(), any(), any()};
            std::vector<Vertex> to{any(), any(), any()};
            from.resize(random() % 4 == 0 ? 3 : 1);
            to.resize(from.size());
            plan.join(from, to);
            for (const auto tail : from)
                for (const auto head : to)
                    closure[tail] |= 1U << head;
        }
        for (Vertex via = 0; via < size; ++via)
            for (auto& row : closure)
                row |= (row >> via & 1U) != 0 ? closure[via] : 0;
        const Graph graph(plan);
        for (Vertex from = 0; from < size; ++from)
            for (Vertex to = 0; to < size; ++to)
                REQUIRE(graph.reaches(from, to) == (from == to || (closure[from] >> to & 1U) != 0));
    }
}

TEST_CASE("depth is no limit") {
    GraphPlan plan{200'000};
    for (Vertex at = 1; at < plan.vertices; ++at)
        plan.edges.push_back({at - 1, at});
    const Graph graph(plan);
    CHECK(graph.reaches(0, 199'999));
    CHECK(!graph.reaches(199'999, 0));
}
