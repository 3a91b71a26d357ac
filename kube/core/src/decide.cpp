#include <ocfkit/kube/decide.hpp>

#include "duties.hpp"

namespace ocfkit::kube {

Decision decide(Memory& memory, const Settings& settings, const View& view, Instant now) {
    Pass pass(memory, settings, view, now);
    Charges charges;
    fail_over(pass, charges);
    tend_own_node(pass, charges);
    keep_taints(pass, charges);
    warn_of_unprotected_pods(pass);
    warn_of_broken_links(pass);
    return pass.finish();
}

} // namespace ocfkit::kube
