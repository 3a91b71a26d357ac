#pragma once

#include "random/blueprint.hpp"
#include "scenario/scenario.hpp"

namespace ocfkit::ha::sim {

/// Writes random scenarios. Each depends on the seed and its own number alone.
class ScheduleGenerator {
public:
    ScheduleGenerator(std::uint64_t seed, PlantedBug bug, Validator& validator)
        : seed_(seed), bug_(bug), validator_(validator) {}

    std::string write(std::uint64_t number);

private:
    void draw_configurations(std::uint64_t group);
    template <class Draw>
    void add_configuration(Draw draw);

    std::uint64_t seed_;
    PlantedBug bug_;
    Validator& validator_;
    std::optional<std::uint64_t> group_;
    std::vector<Blueprint> blueprints_;
    std::vector<std::string> texts_;
};

} // namespace ocfkit::ha::sim
