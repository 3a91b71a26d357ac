#include "rule.hpp"

namespace ocfkit::lint {

const Rules& all_rules() {
    static const auto all = [] {
        Rules rules;
        for (const auto& family : {stack_rules(), resource_rules(), placement_rules(), cluster_rules(),
                                   storage_rules(), reading_rules()})
            rules.insert(rules.end(), family.begin(), family.end());
        return rules;
    }();
    return all;
}

} // namespace ocfkit::lint
