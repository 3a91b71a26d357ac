#include <ocfkit/tools/describe.hpp>

#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

using runtime::LiveInstance;

/// Each lower, with its uppers beneath it. An upper of several lowers shows its own uppers only once.
class Tree {
public:
    explicit Tree(const std::vector<LiveInstance>& instances)
        : instances_(instances), uppers_(instances.size()), drawn_(instances.size()) {
        for (std::size_t at = 0; at < instances.size(); ++at)
            for (const auto lower : instances[at].lowers)
                uppers_[lower].push_back(at);
        // The second round finds those that a forced start has put in a loop.
        for (const bool roots_only : {true, false})
            for (std::size_t at = 0; at < instances.size(); ++at)
                if (!drawn_[at] && (!roots_only || instances[at].lowers.empty()))
                    draw(at, "", "");
    }

    std::string text;

private:
    void draw(std::size_t at, const std::string& branch, const std::string& indent) {
        const auto& instance = instances_[at];
        const auto facts = drawn_[at] ? "(see above)"
                                      : fmt::format("{}  {}  {}", instance.agent, instance.state,
                                                    join(instance.identity, ", "));
        text += branch + printable(fmt::format("{}  {}", instance.name, facts)) + "\n";
        if (drawn_[at])
            return;
        drawn_[at] = true;
        for (const auto upper : uppers_[at]) {
            const bool is_last = upper == uppers_[at].back();
            draw(upper, indent + (is_last ? "`- " : "|- "), indent + (is_last ? "   " : "|  "));
        }
    }

    const std::vector<LiveInstance>& instances_;
    std::vector<std::vector<std::size_t>> uppers_;
    std::vector<bool> drawn_;
};

} // namespace

std::string stacks_in_words(const std::vector<LiveInstance>& instances) {
    return Tree(instances).text;
}

} // namespace ocfkit::tools
