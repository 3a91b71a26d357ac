#include <ocfkit/profiles/fence_catalogue.hpp>

#include <ocfkit/base/embedded.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> fence_agents();
} // namespace ocfkit::embedded

namespace ocfkit::profiles {

bool FenceAgent::declares(std::string_view parameter) const {
    // The agents take a dash for an underscore.
    return is_one_of(parameter, parameters) ||
           is_one_of(replace_all(std::string(parameter), "-", "_"), parameters);
}

std::span<const FenceAgent> fence_agents() {
    static const auto agents = [] {
        std::vector<FenceAgent> read;
        for (auto text = embedded::fence_agents().front().text; !text.empty();) {
            const auto line = text.substr(0, text.find('\n'));
            text.remove_prefix(line.size() + 1);
            const auto first = line.find(':');
            const auto second = line.find(':', first + 1);
            const auto traits = line.substr(first + 1, second - first - 1);
            read.push_back({line.substr(0, first), line.substr(second + 1), is_one_of("unfences", traits),
                            is_one_of("one-machine", traits), is_one_of("cycles", traits)});
        }
        return read;
    }();
    return agents;
}

const FenceAgent* find_fence_agent(std::string_view agent) {
    const auto agents = fence_agents();
    const auto found = std::ranges::find(agents, agent.substr(agent.find(':') + 1), &FenceAgent::name);
    return found != agents.end() ? &*found : nullptr;
}

} // namespace ocfkit::profiles
